// Corpus: the terms of all the documents, and the glossary that is made from them.

import { keepInAddress } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { choices, heading } from "../parts/controls.js";
import { sourcesLink } from "../parts/corpora.js";
import { empty } from "../parts/states.js";
import { articleList } from "./articles.js";
import { decisionList, suggestionList } from "./decisions.js";
import { chosenFilters } from "./filters.js";
import { Glossary } from "./glossary.js";
import { termTable } from "./table.js";
import { openTerm } from "./term.js";

const LISTS = {
  terms: (context) => termTable("terms", context),
  keyphrases: (context) => termTable("keyphrases", context),
  articles: articleList,
  approved: (context) => decisionList("approved", context),
  rejected: (context) => decisionList("rejected", context),
  suggestions: suggestionList,
};
// The lists that show the filters, and so the only ones to which they apply.
const FILTERED = ["terms", "keyphrases", "articles"];

export function corpusView({ corpus, corpora, params, signal }) {
  const size = [t("count.documents", { n: corpus.documents }), t("count.words", { n: corpus.words })].join(t("comma"));
  if (!corpus.documents) {
    const nothing = empty("corpus", "corpus.empty", sourcesLink(corpus.name));
    return [heading(t("corpus.title"), t("corpus.summary")), h("div.card", nothing)];
  }
  const glossary = new Glossary(corpus.name, signal);
  const content = h("div");
  const first = Object.hasOwn(LISTS, params.list) ? params.list : "terms";
  let list;

  function show(name) {
    keepInAddress({ list: name === "terms" ? null : name });
    list = LISTS[name]({ corpus: corpus.name, corpora, glossary, signal });
    fill(content, list.element);
  }

  function choose(name) {
    keepInAddress({ page: null, find: null });
    show(name);
  }

  glossary.addEventListener("change", () => list.reload());
  show(first);
  if (params.term) openTerm(glossary, { text: params.term }, FILTERED.includes(first) ? chosenFilters() : {});
  const lists = Object.keys(LISTS).map((name) => [name, t(`list.${name}`)]);
  return [heading(t("corpus.title"), size, choices(t("list"), lists, first, choose)), content];
}
