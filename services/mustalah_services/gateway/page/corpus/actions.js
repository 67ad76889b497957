// The buttons that approve, merge and hide a term, and the dialog behind Merge.

import { corpusPath, get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { field, iconButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/notices.js";
import { form } from "../parts/states.js";

const OFFERED = 1000;

/** A click handler that ignores the rest of a double click, by when another row may be under the pointer. */
export const onFirstClick = (action) => (event) => event.detail < 2 && attempt(action);

/** In a table's row, which has a `place`, the buttons are icons. */
export function decisionButtons(glossary, { text, status }, place) {
  const button = (name, action, pressed) => {
    const onclick = onFirstClick(action);
    const attributes = { "aria-pressed": pressed, "data-focus": `${name} ${place}` };
    return place === undefined
      ? h("button", { onclick, ...attributes }, icon(name), t(`action.${name}`))
      : iconButton(name, t(`action.${name}.named`, { text }), onclick, attributes);
  };
  const [isApproved, isHidden] = [status === "approved", status === "rejected"];
  return [
    button("approve", () => glossary.judge(isApproved ? "reset" : "approve", text), isApproved),
    button("merge", () => openMerge(glossary, text)),
    button("hide", () => glossary.judge(isHidden ? "restore" : "reject", text), isHidden),
  ];
}

export function aliasChips(glossary, { text, aliases }) {
  const split = (alias) => onFirstClick(() => glossary.split(alias, text));
  return aliases.map((alias) =>
    h("span.chip.removable", quoted(alias), iconButton("close", t("action.split", { text: alias }), split(alias))),
  );
}

async function openMerge(glossary, text) {
  const closed = new AbortController();
  const into = h("input", { required: true, autofocus: true, dir: "rtl", list: "merge-targets", autocomplete: "off" });
  const offered = h("datalist", { id: "merge-targets" });
  const dialog = openDialog(
    "box",
    t("action.merge.named", { text }),
    form(
      "stack",
      () => glossary.merge(text, into.value.trim()),
      h("p", t("merge.why")),
      field(t("merge.into"), into),
      offered,
      h("div.actions", h("button.primary", t("action.merge"))),
    ),
  );
  // It closes as soon as the change is made, so that the notice about it lands on what is behind.
  glossary.addEventListener("change", () => dialog.close(), { signal: closed.signal });
  dialog.addEventListener("close", () => closed.abort());
  const { items } = await get(corpusPath(glossary.corpus, "/terms"), { top: OFFERED }, closed.signal);
  fill(
    offered,
    items.filter((other) => other.text !== text).map((other) => h("option", { value: other.text })),
  );
}
