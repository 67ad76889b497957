// The approved terms, the hidden ones, and the spellings and names that may be one term.

import { download, get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { card, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, region } from "../parts/states.js";
import { aliasChips, onFirstClick } from "./actions.js";
import { detailLines } from "./details.js";
import { firstInAddress, keepPageInAddress, pager, ROWS, withinPages } from "./pages.js";
import { exportButton } from "./table.js";
import { openTerm } from "./term.js";

const EXTENSIONS = { csv: "csv", tbx: "tbx", synonyms: "txt" };

const termButton = (glossary, term) =>
  h("button.plain.term", { onclick: () => openTerm(glossary, term) }, quoted(term.text));

/** `status` is `approved` or `rejected`. */
export function decisionList(status, { corpus, glossary }) {
  const isApproved = status === "approved";
  const item = (entry, place) => {
    const takeBack = onFirstClick(() => glossary.judge(isApproved ? "reset" : "restore", entry.text));
    const spellings = h("div.chips", termButton(glossary, entry), aliasChips(glossary, entry));
    const define = () => openTerm(glossary, entry);
    return h(
      "li",
      h("div.grow.glossary-entry", spellings, detailLines(entry)),
      isApproved && iconButton("edit", t("action.define", entry), define, { "data-focus": `define ${place}` }),
      h("button", { onclick: takeBack, "data-focus": `reset ${place}` }, t(`action.reset.${status}`)),
    );
  };
  const rows = h("div");
  let first = firstInAddress();

  function drawRows(entries) {
    first = withinPages(first, entries.length);
    if (list.isConnected) keepPageInAddress(first);
    if (!entries.length) return empty(isApproved ? "approve" : "hide", `${status}.empty`);
    const turn = (to) => () => {
      first = to;
      drawRows(entries).querySelector(".term").focus();
    };
    const end = first + ROWS;
    const pages = pager(first > 0 && turn(first - ROWS), end < entries.length && turn(end));
    return fill(rows, h("ul.rows", entries.slice(first, end).map(item)), pages);
  }

  const list = region(async () => (await glossary.loaded()).filter((entry) => entry.status === status), drawRows);
  const save = ([format, extension]) =>
    exportButton(format, () => download(glossary.path, { format }, `${corpus}-glossary.${extension}`));
  const exports = isApproved && h("div.actions", Object.entries(EXTENSIONS).map(save));
  return { element: card(t(`${status}.title`), exports, list), reload: list.reload };
}

export function suggestionList({ glossary, signal }) {
  const side = (text, n) => h("div", termButton(glossary, { text }), h("p.hint", t("count.documents", { n })));
  const item = ({ term, into, documents, into_documents }, place) =>
    h(
      "li",
      h("div.grow.pair", side(term, documents), h("span.hint", t("suggestions.into")), side(into, into_documents)),
      h(
        "button",
        { onclick: onFirstClick(() => glossary.merge(term, into)), "data-focus": `merge ${place}` },
        icon("merge"),
        t("action.merge"),
      ),
      h(
        "button.quiet",
        { onclick: onFirstClick(() => glossary.dismiss(term, into)), "data-focus": `dismiss ${place}` },
        t("action.dismiss"),
      ),
    );
  const lists = ["spelling", "name"].map((kind) => {
    const list = region(
      () => get(`${glossary.path}/suggestions`, { kind }, signal),
      ({ items }) => (items.length ? h("ul.rows", items.map(item)) : empty("merge", `suggestions.${kind}.empty`)),
    );
    return { element: card(t(`suggestions.${kind}.title`), null, list), reload: list.reload };
  });
  const cards = lists.map((list) => list.element);
  return { element: h("div.stack", cards), reload: () => lists.forEach((list) => list.reload()) };
}
