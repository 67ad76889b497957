// Rows to tick and correct, and copying them as tags.

import { fill, h, quoted } from "../core/dom.js";
import { fixed, t } from "../core/language.js";
import { bar } from "../parts/charts.js";
import { copy } from "../parts/clipboard.js";
import { iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { keep, work } from "./work.js";

/** The same for a phrase and a house tag that differ only in hamzas, vowel marks or case. */
const spelling = (text) => text.normalize("NFKD").replace(/[\p{M}ـ]/gu, "").toLowerCase();
const hashtag = (text) => `#${text.replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")}`;

/** Rows with one spelling are one tag: they are ticked and corrected together, and copied once. */
export function tagSheet() {
  const rows = [];
  const chosen = ({ text, key }) => work.tags[`text ${spelling(text)}`] ?? work.tags[`key ${key}`] ?? {};
  const twins = ({ text }) => rows.filter((other) => spelling(other.text) === spelling(text));
  // A house tag comes after its phrase, and its spelling wins.
  const stateOf = (row) => ({
    isTicked: twins(row).some((twin) => twin.isSuggested),
    label: twins(row).at(-1).text,
    ...Object.assign({}, ...twins(row).map(chosen)),
  });
  const refresh = () => rows.forEach((row) => row.show(stateOf(row)));

  function choose(row, change) {
    const choice = Object.assign({}, ...twins(row).map(chosen), change);
    // The key holds where another corpus shows the phrase in another form.
    const names = twins(row).flatMap(({ text, key }) => [`text ${spelling(text)}`, ...(key ? [`key ${key}`] : [])]);
    keep({ tags: { ...work.tags, ...Object.fromEntries(names.map((name) => [name, choice])) } });
    refresh();
  }

  /** `wrap(label)` makes the element that holds the tag's text. `share` is the length of its bar. */
  function add({ text, key, score }, share, isSuggested, wrap) {
    const box = h("input", { type: "checkbox", onchange: () => choose(row, { isTicked: box.checked }) });
    const label = h("span");
    const name = wrap(label);
    const pencil = iconButton("edit", "", () => correct(name, pencil, stateOf(row).label, onCorrected));
    const onCorrected = (typed) => choose(row, { label: typed || text, isTicked: true });
    const show = (state) => {
      box.checked = state.isTicked;
      box.ariaLabel = t("analyse.include", { text: state.label });
      pencil.title = pencil.ariaLabel = t("analyse.correct", { text: state.label });
      fill(label, quoted(state.label));
    };
    const row = { text, key, isSuggested, show };
    rows.push(row);
    refresh();
    const figure = h("span.score", h("span.figure", fixed(score, 2)), bar(share));
    return h("li", h("label.tick", box), name, figure, pencil);
  }

  /** Tags are parted by a Latin comma, which is what publishing systems split on. */
  function copyAs(form, separator) {
    const ticked = rows.map(stateOf).filter((state) => state.isTicked);
    const tags = [...new Set(ticked.map((state) => form(state.label)))];
    if (tags.length) copy(tags.join(separator), t("analyse.copied", { n: tags.length }));
    else notify(t("analyse.noneTicked"));
  }

  const copyBar = h(
    "div.actions",
    h("button.primary", { onclick: () => copyAs(String, ", ") }, icon("copy"), t("analyse.copyTags")),
    h("button", { onclick: () => copyAs(hashtag, " ") }, t("analyse.copyHashtags")),
  );
  return { add, copyBar };
}

/** A field in the name's place. Enter or leaving it keeps what was typed, and Escape doesn't. */
function correct(name, pencil, text, onCorrected) {
  if (name.hidden) return;
  const onblur = () => {
    if (!name.hidden) return;
    name.hidden = false;
    input.remove();
    if (input.value.trim() !== text) onCorrected(input.value.trim());
  };
  const onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") input.value = text;
    pencil.focus();
  };
  const input = h("input", { value: text, dir: "auto", "aria-label": pencil.ariaLabel, onblur, onkeydown });
  name.hidden = true;
  name.after(input);
  input.focus();
  input.select();
}
