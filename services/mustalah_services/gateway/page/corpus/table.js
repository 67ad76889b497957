// The table of a corpus's terms, or of its commonest keyphrases.

import { address, keepInAddress } from "../core/address.js";
import { corpusPath, download, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/notices.js";
import { empty, region } from "../parts/states.js";
import { chosenFilters, chosenRanking, clearFilters, filterBar } from "./filters.js";
import { firstInAddress, keepPageInAddress, pager, ROWS, withinPages } from "./pages.js";
import { grid } from "./rows.js";
import { openTerm } from "./term.js";

// The API has no cursor here, so a later page asks for a longer list.
const SIZES = [100, 300, 1000, 3000, 10_000];
const sizeFor = (first) => SIZES.find((top) => top > first);
// An export has at least so many terms. A search shows as many, so that its export has just its rows.
const LEAST_EXPORTED = 1000;
const TYPING_MS = 250;

/** `kind` is `terms` or `keyphrases`. The page and the search text are kept in the address. */
export function termTable(kind, context) {
  const { corpus, glossary, signal } = context;
  const path = corpusPath(corpus, `/${kind}`);
  const open = (term) => openTerm(glossary, term, chosenFilters());
  const rows = h("div");
  let first = Math.min(firstInAddress(), SIZES.at(-1) - ROWS);
  let size = sizeFor(first);
  let terms = [];
  let typing;

  const search = h("input", {
    type: "search",
    "aria-label": t("terms.search"),
    placeholder: t("terms.search"),
    value: address().params.find,
    maxlength: 200,
    oninput() {
      keepInAddress({ find: sought() || null });
      clearTimeout(typing);
      typing = setTimeout(startOver, TYPING_MS);
    },
  });
  const sought = () => search.value.trim();
  const question = (least = sought() ? LEAST_EXPORTED : 0) => ({
    top: Math.max(size, least),
    search: sought(),
    ...chosenFilters(),
    ...(kind === "terms" && chosenRanking()),
  });

  const load = async () => (await Promise.all([get(path, question(), signal), glossary.loaded()]))[0];
  const table = region(load, ({ items }) => {
    terms = items;
    return drawRows();
  });
  const startOver = () => {
    size = sizeFor((first = 0));
    table.reload();
  };
  const filters = filterBar(context, kind === "terms", startOver);

  function drawRows() {
    first = withinPages(first, terms.length);
    // Another list may have been chosen meanwhile, whose page this is not.
    if (table.isConnected) keepPageInAddress(first);
    if (!terms.length) return fill(rows, sought() ? notListed() : noTerms());
    const end = first + ROWS;
    const canGrow = terms.length === question().top && terms.length < SIZES.at(-1);
    const turn = (to) => async () => {
      first = to;
      if (to < terms.length) drawRows();
      else {
        size = sizeFor(to);
        await table.reload();
      }
      rows.querySelector(".term")?.focus();
    };
    const pages = pager(first > 0 && turn(first - ROWS), (end < terms.length || canGrow) && turn(end));
    const measure = kind === "terms" ? chosenRanking().measure : "share";
    return fill(rows, grid(kind, measure, terms, first, glossary, open), pages);
  }

  function lookUp(event) {
    event.preventDefault();
    if (sought()) open({ text: sought() });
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

  const exported = (format) => ({ ...question(LEAST_EXPORTED), format });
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
