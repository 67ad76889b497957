// The API key: asked for when the server wants one, and kept for the tab, or for the device if the user says so.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { inTab, onDevice } from "../core/memory.js";
import { checkbox, field } from "./controls.js";
import { openDialog } from "./dialogs.js";

let key = inTab.get("key") ?? onDevice.get("key");
let asking = null;
let declined = false;

export const currentKey = () => key;

export function setKey(value, remember = false) {
  key = value;
  inTab.set("key", remember ? null : value);
  onDevice.set("key", remember ? value : null);
}

/** Whether there is another key to try. Once the prompt is dismissed, only the user brings it back. */
export async function keyAfterRefusal(refused) {
  if (key && key !== refused) return true;
  setKey(null);
  return !declined && askForKey(Boolean(refused));
}

export function askForKey(wasWrong = false) {
  asking ??= prompt(wasWrong).then((given) => {
    [asking, declined] = [null, !given];
    return given;
  });
  return asking;
}

function prompt(wasWrong) {
  const input = h("input", {
    type: "password",
    dir: "ltr",
    required: true,
    autofocus: true,
    autocomplete: "off",
    // No other characters can travel in a header.
    pattern: "\\s*[!-~][ -~]*",
    title: t("key.characters"),
  });
  const remember = checkbox(t("key.remember"), false);
  const onsubmit = (event) => {
    event.preventDefault();
    setKey(input.value.trim(), remember.control.checked);
    dialog.close("given");
  };
  const dialog = openDialog(
    "box",
    t("key.title"),
    h(
      "form.stack",
      { onsubmit },
      h("p", t("key.why")),
      field(t("key.label"), input),
      wasWrong && h("div.refusal", { role: "alert" }, t("key.wrong")),
      remember,
      h("div.actions", h("button.primary", t("key.submit"))),
    ),
  );
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "given")));
}
