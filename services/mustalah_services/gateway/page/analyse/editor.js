// Where a text is typed, pasted or picked.

import { h, scriptOf } from "../core/dom.js";
import { t, topicName } from "../core/language.js";
import { fileButton } from "../parts/files.js";
import { EXAMPLES } from "./examples.js";

export function editor(draft, { onInput, onAnalyse, onExample, onFiles }) {
  const bind = (name, control) => {
    const turn = () => (control.dir = control.value ? scriptOf(control.value).dir : document.dir);
    control.value = draft[name];
    control.addEventListener("input", () => {
      turn();
      onInput({ [name]: control.value });
    });
    turn();
    return control;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    onAnalyse();
  };
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
  };
  const example = ([topic, story]) =>
    h("button.chip", { type: "button", onclick: () => onExample(story) }, topicName(topic));
  return h(
    "form.editor",
    { onsubmit, onkeydown },
    bind("title", h("input", { "aria-label": t("analyse.headline"), placeholder: t("analyse.headline") })),
    bind("text", h("textarea", { required: true, "aria-label": t("analyse.text"), placeholder: t("analyse.paste") })),
    h(
      "div.actions",
      h("button.primary", { title: "Ctrl+Enter", "aria-keyshortcuts": "Control+Enter" }, t("analyse.run")),
      fileButton(onFiles),
      h("span.spacer"),
      h("div.chips", h("span.hint", t("analyse.examples")), Object.entries(EXAMPLES).map(example)),
    ),
  );
}
