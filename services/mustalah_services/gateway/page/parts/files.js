// Taking files, by a button or by a drop, and saying what went wrong in them.

import { h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { icon } from "./icons.js";
import { notify } from "./notices.js";

export function fileButton(onFiles, label = t("files.choose")) {
  const onchange = () => {
    const files = [...input.files];
    // Or choosing the same file again would be no change.
    input.value = "";
    if (files.length) onFiles(files);
  };
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange });
  return [h("button", { type: "button", onclick: () => input.click() }, icon("upload"), label), input];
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

/** The files that the server knows by this name. A browser escapes quotes in a name that it sends. */
export const filesNamed = (files, name) => files.filter((file) => file.name.replaceAll('"', "%22") === name);

export const placeOf = ({ file, row }) => (row ? t("files.row", { file, row }) : quoted(file));

export function warningList(codes) {
  const item = (code) => h("li", t(`warning.${code}`));
  return codes.length > 0 && h("ul.warnings", codes.map(item));
}
