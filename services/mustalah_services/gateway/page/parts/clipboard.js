// Copying text.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { openDialog } from "./dialogs.js";
import { notify } from "./notices.js";

/** Where the browser allows no copying, the text is shown selected. */
export async function copy(text, message = t("copy.done")) {
  const field = h("textarea", { readonly: true, rows: 4, dir: "auto", "aria-label": t("copy") }, text);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The Clipboard API is missing on a newsroom's plain http:// address, where a selection can still be copied.
    const dialog = openDialog("box", t("copy"), h("p", t("copy.byHand")), field);
    field.focus();
    field.select();
    if (!document.execCommand("copy")) return;
    dialog.close();
  }
  notify(message);
}
