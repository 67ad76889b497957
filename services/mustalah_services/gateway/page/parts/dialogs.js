// Modal dialogs. The browser keeps the focus inside one, closes it on Escape, and gives the focus back.

import { h, heirOf, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { iconButton } from "./controls.js";

/** `kind` is `box` for a question, or `drawer` for a tall panel at the side. */
export function openDialog(kind, title, ...content) {
  const opener = document.activeElement;
  const onclose = () => {
    dialog.remove();
    // The list that it was opened from may have been drawn again meanwhile.
    if (!opener.isConnected) heirOf(opener, document)?.focus();
  };
  const dialog = h(
    `dialog.${kind}`,
    { "aria-label": title, closedby: kind === "drawer" ? "any" : "closerequest", onclose },
    h(
      "header",
      h("h2", quoted(title)),
      iconButton("close", t("close"), () => dialog.close()),
    ),
    h("div.body", content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Resolves to whether the user went ahead with something that can't be undone. */
export function confirmed(title, consequence, action) {
  const dialog = openDialog(
    "box",
    title,
    h("p", consequence),
    h(
      "div.actions",
      h("button.danger", { onclick: () => dialog.close("yes") }, action),
      h("button", { autofocus: true, onclick: () => dialog.close() }, t("cancel")),
    ),
  );
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
