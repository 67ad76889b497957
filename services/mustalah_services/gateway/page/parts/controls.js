// Fields, buttons and labels that every view uses.

import { fill, h, quoted } from "../core/dom.js";
import { t, topicName } from "../core/language.js";
import { icon } from "./icons.js";

const HUES = {
  conflict: 5,
  crime: 275,
  culture: 330,
  disaster: 42,
  economy: 165,
  education: 235,
  environment: 142,
  health: 20,
  "human-interest": 312,
  labour: 80,
  lifestyle: 348,
  politics: 255,
  religion: 115,
  society: 190,
  sport: 60,
  technology: 295,
  weather: 215,
};

export const field = (label, control) => h("label.field", h("span", label), control);

/** `options` are [value, label] pairs. */
export function select(options, value, onChange = () => {}, attributes = {}) {
  const option = ([own, label]) => h("option", { value: own, selected: String(own) === String(value) }, label);
  return h("select", { ...attributes, onchange: (event) => onChange(event.target.value) }, options.map(option));
}

export function checkbox(label, checked, onChange = () => {}) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return h("label.check", box, h("span", label));
}

/** A row of buttons of which one is chosen. `options` are [value, label] pairs. */
export function choices(label, options, value, onChange) {
  const buttons = options.map(([own, text]) => {
    const choose = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      onChange(own);
    };
    const button = h("button", { type: "button", "aria-pressed": own === value, onclick: choose }, text);
    return button;
  });
  return h("div.choices", { role: "group", "aria-label": label }, buttons);
}

/** A `button` that shows `draw()` in `content`, and takes it away again. */
export function unfolding(label, draw, isOpen = false, onToggle = () => {}) {
  const content = h("div.unfolded");
  const show = () => {
    button.ariaExpanded = isOpen;
    fill(content, isOpen && draw());
  };
  const onclick = () => {
    onToggle((isOpen = !isOpen));
    show();
  };
  const button = h("button.plain.unfolding", { onclick }, label);
  show();
  return { button, content };
}

export const iconButton = (name, label, onclick, attributes = {}) =>
  h("button.quiet.square", { type: "button", title: label, "aria-label": label, onclick, ...attributes }, icon(name));

export const card = (title, tools, ...content) =>
  h("section.card", { "aria-label": title }, h("header", h("h2", title), tools), content);

/** A part of a card or a drawer. `title` is a name among the words. */
export const section = (title, content) => h("section", { "aria-label": t(title) }, h("h3.label", t(title)), content);

export const heading = (title, summary, ...tools) => h("div.heading", h("div", h("h1", title), h("p", summary)), tools);

export const badge = (tone, ...content) => h(`span.badge.${tone}`, content);

/** A topic's own colour, for `--hue` in the styles. */
export function topicColour(label) {
  const own = [...label].reduce((hue, letter) => (hue * 31 + letter.codePointAt(0)) % 360, 0);
  return { "--hue": Object.hasOwn(HUES, label) ? HUES[label] : own };
}

export const topicBadge = (label) => h("span.badge.topic", { style: topicColour(label) }, quoted(topicName(label)));
