// The API key: asked for when the server wants one, and kept for the tab, or for the device if the user says so.

import { h } from "../core/dom.js";
import { language, t } from "../core/language.js";
import { inTab, onDevice } from "../core/memory.js";
import { checkbox, field } from "./controls.js";
import { openDialog } from "./dialogs.js";

// A key holds only until the next sign-out on this device. Open tabs hear of one at once. A page that is in the
// back-forward cache, or that the tab has left, finds the new mark when it is back.
const signOuts = new BroadcastChannel("mustalah.sign-out");
let mark = onDevice.get("signOut");
if (inTab.get("signOut") !== mark) inTab.clear();
inTab.set("signOut", mark);
let key = inTab.get("key") ?? onDevice.get("key");
let asking = null;
let declined = false;

export const currentKey = () => (onDevice.get("signOut") === mark ? key : null);

function setKey(value, remember = false) {
  [key, mark] = [value, onDevice.get("signOut")];
  inTab.set("key", remember ? null : value);
  inTab.set("signOut", mark);
  onDevice.set("key", remember ? value : null);
}

export function signOut() {
  onDevice.set("key", null);
  onDevice.set("signOut", Math.random());
  signOuts.postMessage(null);
  leave();
}

/** Drop this tab's key, and all that was loaded with it. */
function leave() {
  key = null;
  inTab.clear();
  document.body.replaceChildren();
  location.reload();
}

signOuts.onmessage = leave;
addEventListener("pageshow", () => {
  if (onDevice.get("signOut") !== mark) leave();
});

/** Whether there is another key to try. Once the prompt is dismissed, only the user brings it back. */
export async function keyAfterRefusal(refused) {
  if (currentKey() && key !== refused) return true;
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
      h("div.actions", h("button.primary", t("key.submit")), h("span.spacer"), languageButton()),
    ),
  );
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "given")));
}

/** The dialog covers the header's own switch. The API reference has one language. */
function languageButton() {
  const other = language() === "ar" ? "en" : "ar";
  const onclick = () => {
    onDevice.set("language", other);
    location.reload();
  };
  if ("oneLanguage" in document.documentElement.dataset) return null;
  return h("button.quiet", { type: "button", lang: other, onclick }, t("otherLanguage"));
}
