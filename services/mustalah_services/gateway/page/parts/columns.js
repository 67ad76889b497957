// Saying which of a file's columns is the text, the title, the date and the outlet.

import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { field, select } from "./controls.js";
import { confirmed } from "./dialogs.js";

const FIELDS = ["text", "title", "published", "source"];

/** For a file in which no text was found. `onChoose` gets the parameters to read it with. Null if it has no columns. */
export function columnChoice(columns, onChoose, fields = FIELDS) {
  if (!columns?.length) return null;
  const pickers = Object.fromEntries(fields.map((name) => [name, picker(name, columns)]));

  async function onsubmit(event) {
    event.preventDefault();
    const text = pickers.text.chosen();
    const ask = () => confirmed(t("columns.notArabic", { name: text.name }), t("columns.notArabicWhy", text), t("columns.anyway"));
    if (!text.has_arabic && !(await ask())) return;
    const others = Object.entries(pickers).map(([name, { chosen }]) => [name, chosen()]);
    const paired = others.filter(([, column]) => column && column !== text);
    onChoose({ text_field: text.name, field: paired.map(([name, column]) => `${name}=${column.name}`) });
  }

  const elements = Object.values(pickers).map(({ element }) => element);
  const button = h("button.primary", t("columns.use"));
  return h("form.column-choice", { onsubmit }, h("p", t("files.whichColumn")), h("div.columns-offered", elements), button);
}

function picker(name, columns) {
  const first = columns.findIndex((column) => column.field === name);
  const options = columns.map((column, index) => [index, column.name]);
  // A column that is known by its name is read unless another takes its place.
  if (!columns[first]?.is_known) options.unshift(["", t("columns.none")]);
  const sample = h("p.hint.sample");
  const chosen = () => columns[control.value];
  const showSample = () => fill(sample, quoted(chosen()?.sample ?? ""));
  const control = select(options, first, showSample, { required: name === "text", name });
  showSample();
  return { chosen, element: h("div", field(t(`columns.${name}`), control), sample) };
}
