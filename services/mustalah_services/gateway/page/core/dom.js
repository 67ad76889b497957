// Building elements. A string always becomes a text node, so no text from a document is ever parsed as markup.

const SVG = "http://www.w3.org/2000/svg";
const ARABIC_LETTER = /(?=\p{L})\p{Script=Arabic}/u;
const ISOLATED = /\u2068[^\u2069]*\u2069/g;

/** `h("a.button.quiet", { href, onclick }, "text", child)`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return furnish(element, rest);
}

export const svg = (tag, ...rest) => furnish(document.createElementNS(SVG, tag), rest);

function furnish(element, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of present(rest)) element.append(child);
  return element;
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

/** Replace the children. The focus moves to the new element with the same `data-focus`, or else stays nearby. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren();
  furnish(element, [{}, children]);
  if (!focused) return element;
  const heir = focused.isConnected ? focused : heirOf(focused, element);
  if (!heir) element.tabIndex = -1;
  (heir || element).focus({ preventScroll: true });
  return element;
}

export const heirOf = ({ dataset: { focus } }, within) =>
  focus ? within.querySelector(`[data-focus="${CSS.escape(focus)}"]`) : null;

/** Unlike `dir="auto"`, this keeps an Arabic sentence right-to-left when it starts with a Latin name. */
export const scriptOf = (text) => (ARABIC_LETTER.test(text) ? { dir: "rtl", lang: "ar" } : { dir: "auto" });

/** Users' text inside ours, isolated so that its direction can't disturb what is around it. */
export function quoted(text) {
  // A title of ours in English runs left to right, whatever is isolated inside it.
  const around = String(text).replace(ISOLATED, "");
  const isOurs = around !== String(text) && /[a-z]/i.test(around) && !ARABIC_LETTER.test(around);
  return h("bdi", isOurs ? { dir: "ltr" } : scriptOf(text), text);
}

/** A link to an address from a document or a feed, or null unless that is a web address. */
export function outsideLink(address, ...children) {
  if (!/^https?:\/\//i.test(address ?? "")) return null;
  return h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, children);
}
