// What the page's header and the reference's have in common.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { onDevice } from "../core/memory.js";
import { iconButton } from "./controls.js";
import { currentKey, signOut } from "./key.js";

const root = document.documentElement;

export const brand = (href) =>
  h("a.brand", { href }, h("img", { src: "page/icon.svg", alt: "" }), h("span", t("name")));

export const skipLink = (main) => h("button.skip", { onclick: () => main.focus() }, t("skip"));

export function restoreTheme() {
  root.dataset.theme = onDevice.get("theme") ?? "";
}

/** Choosing the theme that the system has goes back to following the system. */
export function themeButton() {
  const toggle = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = chosen === system ? "" : chosen;
    onDevice.set("theme", root.dataset.theme);
  };
  return iconButton("theme", t("theme"), toggle, { "data-focus": "theme" });
}

export const keyButton = () => currentKey() && iconButton("key", t("key.forget"), signOut);
