// Taking files, by a button or by a drop, and listing what could not be read.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { serverWords } from "./causes.js";
import { icon } from "./icons.js";
import { notify } from "./notices.js";

export function fileButton(onFiles) {
  const onchange = () => {
    const files = [...input.files];
    // Or choosing the same file again would be no change.
    input.value = "";
    if (files.length) onFiles(files);
  };
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange });
  return [h("button", { type: "button", onclick: () => input.click() }, icon("upload"), t("files.choose")), input];
}

export function acceptDrops(element, onFiles) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  element.addEventListener("dragover", (event) => element.classList.toggle("dropping", hasFiles(event)));
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("dropping");
    const { items, files } = event.dataTransfer;
    if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) notify(t("files.folder"));
    else if (files.length) onFiles([...files]);
  });
  return element;
}

/** `failures` are some of `total`. */
export function failureList(failures, total = failures.length) {
  const item = ({ id, error }) => h("li", serverWords(error.includes(id) ? error : `${id}: ${error}`));
  const unlisted = total - failures.length;
  return h("ul.failures", failures.map(item), unlisted > 0 && h("li", t("failures.unlisted", { n: unlisted })));
}
