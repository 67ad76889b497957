// One term in a drawer: its entry and its forms, beside its chart over time, its concordance and its documents.

import { keepInAddress } from "../core/address.js";
import { corpusPath, get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { moment, t, topicName } from "../core/language.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { documentList } from "../parts/documents.js";
import { openName } from "../parts/names.js";
import { attempt } from "../parts/notices.js";
import { empty, region } from "../parts/states.js";
import { timeline } from "../parts/timeline.js";
import { aliasChips, decisionButtons } from "./actions.js";
import { concordance } from "./concordance.js";
import { detailsForm } from "./details.js";

/** `text` is any written form. A trend also has a window, whose articles are listed. `filters` narrow all figures. */
export function openTerm(glossary, { text, since, until }, filters = {}) {
  const opened = new AbortController();
  const ask = (path, params) =>
    get(corpusPath(glossary.corpus, path), { term: text, ...filters, ...params }, opened.signal);
  const askInWindow = (path, params) => ask(path, since ? { ...params, since, until } : params);
  const reopen = (text, filters) => {
    dialog.close();
    openTerm(glossary, { text }, filters);
  };
  const goTo = (text) => reopen(text, filters);
  const nothing = () => empty("search", "term.absent");
  const lists = {
    concordance: () => concordance(glossary.corpus, askInWindow, nothing),
    documents: () => documentList((cursor) => askInWindow("/documents", { cursor, limit: 20 }), goTo, nothing),
  };
  const list = h("div");
  let listed;
  const showList = (name) => fill(list, lists[(listed = name)]());

  const details = detailsForm(glossary);
  let spellings = null;
  function drawEntry(term) {
    dialog.ariaLabel = term.text;
    fill(dialog.querySelector("h2"), quoted(term.text));
    details.show(term);
    // Only a merge or a split changes where the term is used, and the reader keeps their place otherwise.
    const before = spellings;
    spellings = JSON.stringify([term.key, term.aliases]);
    if (before && before !== spellings) {
      chart.reload();
      showList(listed);
    }
    const formChip = (form) => h("span.chip", quoted(form));
    const relatedChip = (other) => h("button.chip", { onclick: () => goTo(other) }, quoted(other));
    const onclick = () => openName({ key: term.entity, text: term.text }, since && { ...filters, since, until });
    return [
      h("div.actions", decisionButtons(glossary, term), term.entity && h("button", { onclick }, t("name.open"))),
      labelled(t("term.aliases"), aliasChips(glossary, term)),
      labelled(t("term.variants"), term.variants.map(formChip)),
      labelled(t("term.related"), term.related.map(relatedChip)),
    ];
  }

  const entry = region(() => ask("/glossary/term"), drawEntry);
  const chart = timeline(ask);
  const names = Object.keys(lists).map((name) => [name, t(`term.${name}`)]);
  const dialog = openDialog(
    "drawer",
    text,
    h(
      "div.term-columns",
      h("div.stack.term-entry", entry, details.element),
      h(
        "div.stack",
        filterChips(filters, () => reopen(text)),
        chart.element,
        h(
          "section.uses",
          choices(t("term.uses"), names, "concordance", showList),
          since && h("p.hint", t("term.window", { since: moment(since), until: moment(until) })),
          list,
        ),
      ),
    ),
  );

  showList("concordance");
  glossary.addEventListener("change", entry.reload, { signal: opened.signal });
  keepInAddress({ term: text });
  dialog.classList.add("term-drawer");
  dialog.addEventListener("close", () => {
    opened.abort();
    // What was typed is not lost with the drawer, and its notice offers Undo.
    attempt(details.save);
    if (!document.querySelector(".term-drawer[open]")) keepInAddress({ term: null });
  });
}

const labelled = (label, chips) =>
  chips.length > 0 && h("section", { "aria-label": label }, h("h3", label), h("div.chips", chips));

function filterChips(filters, clear) {
  const chips = Object.entries(filters).map(([name, value]) =>
    name === "watchlist"
      ? h("span.chip", t("filter.watchlist"))
      : h("span.chip", h("span", `${t(`filter.${name}`)}: `, quoted(name === "topic" ? topicName(value) : value))),
  );
  const all = h("button.quiet", { onclick: clear }, t("term.unfiltered"));
  return chips.length > 0 && labelled(t("term.filtered"), [...chips, all]);
}
