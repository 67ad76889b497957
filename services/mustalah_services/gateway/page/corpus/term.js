// One term in a drawer: its variants, its chart over time, its concordance and its documents.

import { keepInAddress } from "../core/address.js";
import { corpusPath, get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { moment, t } from "../core/language.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { documentList } from "../parts/documents.js";
import { empty, region } from "../parts/states.js";
import { aliasChips, decisionButtons } from "./actions.js";
import { concordance } from "./concordance.js";
import { chosenFilters } from "./filters.js";
import { timeline } from "./timeline.js";

const VARIANTS_SHOWN = 12;

/** `term` is a term or a trend of the API, or only `{ text }`. `others` are offered to merge it into. */
export function openTerm(glossary, term, others = []) {
  const opened = new AbortController();
  const filters = chosenFilters();
  const ask = (path, params) =>
    get(corpusPath(glossary.corpus, path), { term: term.text, ...filters, ...params }, opened.signal);
  // A trend lists the articles that it counts: those of its window.
  const { since, until } = term;
  const askInWindow = (path, params) => ask(path, since ? { ...params, since, until } : params);
  const goTo = (text) => {
    dialog.close();
    openTerm(glossary, others.find((other) => other.text === text) ?? { text }, others);
  };
  const nothing = () => empty("search", "term.absent");
  const lists = {
    concordance: () => concordance(glossary.corpus, askInWindow, nothing),
    documents: () => documentList((cursor) => askInWindow("/documents", { cursor, limit: 20 }), goTo, nothing),
  };

  const decisions = region(
    () => glossary.loaded(),
    () => {
      const entry = glossary.find(term);
      return [
        h("div.actions", decisionButtons(glossary, term, { others })),
        entry.definition && h("p", quoted(entry.definition)),
        entry.aliases.length > 0 && labelled(t("term.aliases"), aliasChips(glossary, entry)),
      ];
    },
  );
  const forms = region(
    async () => term.variants ?? commonest((await ask("/concordance", { limit: 200 })).items),
    (variants) => [
      variants.length > 0 &&
        labelled(
          t("term.variants"),
          variants.map((form) => h("span.chip", quoted(form))),
        ),
      term.related?.length > 0 &&
        labelled(
          t("term.related"),
          term.related.map((text) => h("button.chip", { onclick: () => goTo(text) }, quoted(text))),
        ),
    ],
  );
  const chart = timeline(ask);
  const list = h("div", lists.concordance());
  const names = Object.keys(lists).map((name) => [name, t(`term.${name}`)]);
  const dialog = openDialog(
    "drawer",
    term.text,
    Object.keys(filters).length > 0 && h("p.hint", t("term.filtered")),
    decisions,
    forms,
    chart.element,
    h(
      "section.uses",
      choices(t("term.uses"), names, "concordance", (name) => fill(list, lists[name]())),
      since && h("p.hint", t("term.window", { since: moment(since), until: moment(until) })),
      list,
    ),
  );

  const follow = () => {
    decisions.reload();
    chart.reload();
  };
  glossary.addEventListener("change", follow, { signal: opened.signal });
  keepInAddress({ term: term.text });
  dialog.classList.add("term-drawer");
  dialog.addEventListener("close", () => {
    opened.abort();
    if (!document.querySelector(".term-drawer[open]")) keepInAddress({ term: null });
  });
}

const labelled = (label, chips) => h("section", { "aria-label": label }, h("h3", label), h("div.chips", chips));

/** The written forms in some concordance lines, for a term that came without its variants. */
function commonest(lines) {
  const groups = [...Map.groupBy(lines, (line) => line.match)].sort((a, b) => b[1].length - a[1].length);
  return groups.slice(0, VARIANTS_SHOWN).map(([form]) => form);
}
