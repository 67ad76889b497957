// The buttons that approve, merge and hide a term, and the dialogs behind them.

import { h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { field, iconButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/notices.js";
import { form } from "../parts/states.js";

/** `others` are offered to merge into. In a table's row, which has a `place`, the buttons are icons. */
export function decisionButtons(glossary, term, { others = [], place } = {}) {
  const { status } = glossary.find(term);
  const toggle = (to) => () => attempt(() => glossary.setStatus(term, status === to ? "undecided" : to));
  const button = (name, onclick, pressed) => {
    const attributes = { "aria-pressed": pressed, "data-focus": `${name} ${place}` };
    return place === undefined
      ? h("button", { onclick, ...attributes }, icon(name), t(`action.${name}`))
      : iconButton(name, t(`action.${name}.named`, term), onclick, attributes);
  };
  return [
    button("approve", toggle("approved"), status === "approved"),
    button("merge", () => openMerge(glossary, term.text, others)),
    button("hide", toggle("rejected"), status === "rejected"),
  ];
}

export function aliasChips(glossary, { text, aliases }) {
  const split = (alias) => () => attempt(() => glossary.split(alias, text));
  return aliases.map((alias) =>
    h("span.chip.removable", quoted(alias), iconButton("close", t("action.split", { text: alias }), split(alias))),
  );
}

function openMerge(glossary, text, others) {
  const into = h("input", { required: true, autofocus: true, dir: "rtl", list: "merge-targets", autocomplete: "off" });
  const offered = others.filter((other) => other.text !== text).map((other) => h("option", { value: other.text }));
  const merge = () => glossary.merge(text, into.value.trim());
  const fields = [
    h("p", t("merge.why")),
    field(t("merge.into"), into),
    h("datalist", { id: "merge-targets" }, offered),
  ];
  ask(glossary, t("action.merge.named", { text }), merge, fields, t("action.merge"));
}

export function openDefinition(glossary, { text, definition }) {
  const wording = h("textarea", { autofocus: true, dir: "auto", rows: 4 }, definition);
  const save = () => glossary.define(text, wording.value.trim());
  ask(glossary, t("action.define", { text }), save, field(t("glossary.definition"), wording), t("save"));
}

/** The dialog closes as soon as the change is made, so that the notice about it lands on what is behind. */
function ask(glossary, title, send, fields, action) {
  const dialog = openDialog("box", title, form("stack", send, fields, h("div.actions", h("button.primary", action))));
  const close = () => dialog.close();
  glossary.addEventListener("change", close);
  dialog.addEventListener("close", () => glossary.removeEventListener("change", close));
}
