// A passing message about what an action did.

import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { explain } from "./causes.js";
import { iconButton } from "./controls.js";

const SECONDS_SHOWN = 8;
const shelf = h("div.notices", { role: "status" });

export function notify(message, undo) {
  const undoing = () => {
    notice.remove();
    attempt(undo);
  };
  const notice = post(h("p", message), undo && h("button", { onclick: undoing }, t("undo")));
  const timer = setInterval(() => {
    if (notice.matches(":hover, :focus-within")) return;
    notice.remove();
    clearInterval(timer);
  }, SECONDS_SHOWN * 1000);
}

/** Run an action. If it fails, say why until that is dismissed. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") post(h("div", explain(error))).classList.add("failed");
  }
}

function post(...content) {
  const notice = h(
    "div.notice",
    content,
    iconButton("close", t("close"), () => notice.remove()),
  );
  // Whatever is outside an open dialog can be neither read nor pressed.
  const parent = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (shelf.parentNode !== parent) parent.append(shelf);
  fill(shelf, notice);
  return notice;
}
