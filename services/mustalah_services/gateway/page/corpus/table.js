// The table of a corpus's terms, or of its commonest keyphrases.

import { corpusPath, download, get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { fixed, number, t } from "../core/language.js";
import { bar } from "../parts/charts.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/notices.js";
import { empty, region } from "../parts/states.js";
import { decisionButtons } from "./actions.js";
import { chosenFilters, chosenRanking, clearFilters, filterBar } from "./filters.js";
import { folded } from "./glossary.js";
import { openTerm } from "./term.js";

const SIZES = [100, 300, 1000, 3000];
const FORMS_SHOWN = 3;

/** `kind` is `terms` or `keyphrases`. */
export function termTable(kind, context) {
  const { corpus, glossary, signal } = context;
  const path = corpusPath(corpus, `/${kind}`);
  const question = () => ({ top: SIZES[size], ...chosenFilters(), ...(kind === "terms" && chosenRanking()) });
  const open = (term) => openTerm(glossary, term, terms);
  const rows = h("div");
  let size = 0;
  let terms = [];

  const load = async () => (await Promise.all([get(path, question(), signal), glossary.loaded()]))[0];
  const table = region(load, ({ items }) => {
    terms = items;
    return drawRows();
  });
  const filters = filterBar(context, kind === "terms", table.reload);
  const search = h("input", {
    type: "search",
    "aria-label": t("terms.search"),
    placeholder: t("terms.search"),
    oninput: () => drawRows(),
  });

  function drawRows() {
    const sought = folded(search.value);
    const found = terms.filter((term) => [term.text, ...term.variants].some((form) => folded(form).includes(sought)));
    if (!found.length) return fill(rows, sought ? notListed() : noTerms());
    const grow = () => {
      size = Math.min(size + 1, SIZES.length - 1);
      table.reload();
    };
    const hasMore = terms.length === SIZES[size] && size < SIZES.length - 1;
    const more = hasMore && h("div.more", h("button", { onclick: grow, "data-focus": "more" }, t("more")));
    return fill(rows, grid(kind, terms, new Set(found), glossary, open), more);
  }

  function lookUp(event) {
    event.preventDefault();
    const text = search.value.trim();
    if (text) open(terms.find((term) => term.text === text) ?? { text });
  }

  const notListed = () => empty("search", "terms.notListed", h("button", { onclick: lookUp }, t("terms.lookUp")));

  function noTerms() {
    if (!Object.keys(chosenFilters()).length) return empty("corpus", "terms.few");
    const clear = () => {
      clearFilters();
      filters.reload();
      table.reload();
    };
    return empty("search", "terms.none", h("button", { onclick: clear }, t("filter.clear")));
  }

  const save = (format) => exportButton(format, () => download(path, { ...question(), format }, `${corpus}-${kind}.${format}`));
  const tools = h("header", h("form.search", { role: "search", onsubmit: lookUp }, icon("search"), search), save("csv"), save("tbx"));
  return { element: [h("div.card.filter-card", filters), h("div.card", tools, table)], reload: table.reload };
}

export const exportButton = (format, save) =>
  h("button", { onclick: () => attempt(save) }, icon("download"), t(`export.${format}`));

function grid(kind, terms, shown, glossary, open) {
  const best = Math.max(...terms.map((term) => term.score));
  const score = (value) => (kind === "keyphrases" ? `${fixed(value * 100, 1)}%` : fixed(value, best > 10 ? 1 : 3));
  // The focus is kept by rank, so that hiding a term leaves it on the next one.
  const row = (term, rank) =>
    shown.has(term) &&
    h(
      "tr",
      h("td.rank", number(rank + 1)),
      h(
        "th",
        { scope: "row" },
        h("button.plain.term", { onclick: () => open(term), "data-focus": `term ${rank}` }, quoted(term.text)),
      ),
      h("td.forms", quoted(term.variants.filter((form) => form !== term.text).slice(0, FORMS_SHOWN).join("، "))),
      h("td.score", h("div", bar(term.score / best), h("span.figure", score(term.score)))),
      h("td.count", number(term.frequency)),
      h("td.count.optional", number(term.documents)),
      h("td.decide", decisionButtons(glossary, term, { others: terms, place: rank })),
    );
  const columns = [
    h("th.rank", "#"),
    h("th", t(`column.${kind}`)),
    h("th.forms", t("column.forms")),
    h("th.score", t(kind === "terms" ? "column.score" : "column.share")),
    h("th.count", t("column.frequency")),
    h("th.count.optional", t("column.documents")),
    h("th.decide", t("column.decision")),
  ];
  return h("table.terms", { "aria-label": t(`list.${kind}`) }, h("thead", h("tr", columns)), h("tbody", terms.map(row)));
}
