// The table of a corpus's terms, or of its commonest keyphrases.

import { corpusPath, download, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/notices.js";
import { empty, region } from "../parts/states.js";
import { chosenFilters, chosenRanking, clearFilters, filterBar } from "./filters.js";
import { folded } from "./glossary.js";
import { grid, pager } from "./rows.js";
import { openTerm } from "./term.js";

const ROWS = 100;
// The API has no cursor here, so a later page asks for a longer list.
const SIZES = [100, 300, 1000, 3000, 10_000];
const LEAST_EXPORTED = 1000;

/** `kind` is `terms` or `keyphrases`. */
export function termTable(kind, context) {
  const { corpus, glossary, signal } = context;
  const path = corpusPath(corpus, `/${kind}`);
  const question = () => ({ top: SIZES[size], ...chosenFilters(), ...(kind === "terms" && chosenRanking()) });
  const open = (term) => openTerm(glossary, term, terms);
  const rows = h("div");
  let size = 0;
  let first = 0;
  let terms = [];

  const load = async () => (await Promise.all([get(path, question(), signal), glossary.loaded()]))[0];
  const table = region(load, ({ items }) => {
    terms = items;
    return drawRows();
  });
  const startOver = () => {
    size = first = 0;
    table.reload();
  };
  const filters = filterBar(context, kind === "terms", startOver);
  const search = h("input", {
    type: "search",
    "aria-label": t("terms.search"),
    placeholder: t("terms.search"),
    oninput() {
      first = 0;
      drawRows();
    },
  });

  function drawRows() {
    const sought = folded(search.value);
    const found = terms.filter((term) => [term.text, ...term.variants].some((form) => folded(form).includes(sought)));
    if (!found.length) return fill(rows, sought ? notListed() : noTerms());
    first = Math.min(first, Math.floor((found.length - 1) / ROWS) * ROWS);
    const end = first + ROWS;
    const canGrow = !sought && terms.length === SIZES[size] && size < SIZES.length - 1;
    const turn = (to) => async () => {
      first = to;
      if (to < found.length) drawRows();
      else {
        size = SIZES.findIndex((top) => top > to);
        await table.reload();
      }
      rows.querySelector(".term")?.focus();
    };
    const pages = pager(first > 0 && turn(first - ROWS), (end < found.length || canGrow) && turn(end));
    return fill(rows, grid(kind, terms, found.slice(first, end), glossary, open), pages);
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
      startOver();
    };
    return empty("search", "terms.none", h("button", { onclick: clear }, t("filter.clear")));
  }

  const exported = (format) => ({ ...question(), top: Math.max(SIZES[size], LEAST_EXPORTED), format });
  const save = (format) => exportButton(format, () => download(path, exported(format), `${corpus}-${kind}.${format}`));
  const tools = h(
    "header",
    h("form.search", { role: "search", onsubmit: lookUp }, icon("search"), search),
    save("csv"),
    save("xlsx"),
    save("tbx"),
  );
  return { element: [filterCard(filters), h("div.card", tools, table)], reload: table.reload };
}

/** On a phone the filters are folded away, unless one is set. */
export function filterCard(filters) {
  const narrow = matchMedia("(max-width: 45rem)");
  const open = !narrow.matches || Object.keys(chosenFilters()).length > 0;
  return h("details.card.filter-card", { open }, h("summary", t("filter.title")), filters);
}

export const exportButton = (format, save) =>
  h("button", { onclick: () => attempt(save) }, icon("download"), t(`export.${format}`));
