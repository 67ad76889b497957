// The search box in the header of every view.

import { address, addressOf } from "../core/address.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { icon } from "../parts/icons.js";

const input = h("input", { type: "search", spellcheck: "false", enterkeyhint: "search" });
const box = h("form.search-box", { role: "search", onsubmit }, icon("search"), input);
let shownFor = null;

/** The one box outlives the header's redrawing, so that what is being typed isn't lost. */
export function searchBox() {
  const { view, params } = address();
  const query = (view === "search" && params.q) || "";
  if (query !== shownFor) input.value = shownFor = query;
  Object.assign(input, { placeholder: t("search.box"), ariaLabel: t("search.box") });
  return box;
}

function onsubmit(event) {
  event.preventDefault();
  const { view, params } = address();
  // A query that is being refined keeps its filters.
  const kept = view === "search" ? params : { corpus: params.corpus };
  location.assign(addressOf("search", { ...kept, q: input.value.trim() }));
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  input.select();
  input.focus();
});
