// A document with its keyphrases marked in place.

import { fill, h, scriptOf } from "../core/dom.js";
import { t } from "../core/language.js";

// A book would hold the browser up for seconds, so the rest waits to be asked for.
const CHARACTERS_AT_FIRST = 60_000;

/**
 * The title and the text. Each marked piece lists its phrases' positions in `data-phrases`.
 * `layers` have spans as phrases do, and give their pieces `attributes` instead of a mark.
 */
export function highlighted({ title, text }, phrases, layers = []) {
  const spansIn = (name) => [
    ...phrases.flatMap((phrase, index) => phrase[name].map((span) => [...span, { index }])),
    ...layers.flatMap(({ attributes, [name]: spans }) => spans.map((span) => [...span, { attributes }])),
  ];
  const body = h("div.text");
  const show = (limit) => {
    const rest = text.length > limit && h("button", { onclick: () => show(Infinity) }, t("document.rest"));
    fill(body, paragraphs(text.slice(0, limit), spansIn("spans")), rest);
  };
  show(CHARACTERS_AT_FIRST);
  return h("article.reading", title && h("div.title", paragraphs(title, spansIn("title_spans"))), body);
}

/** Light up one phrase wherever it occurs, or none. Returns its pieces. */
export function spotlight(article, index) {
  for (const piece of article.querySelectorAll(".lit")) piece.classList.remove("lit");
  const pieces = [...article.querySelectorAll(`[data-phrases~="${index}"]`)];
  for (const piece of pieces) piece.classList.add("lit");
  return pieces;
}

/** Each line is a paragraph with a direction of its own. A span goes on in the next line. */
function paragraphs(text, spans) {
  const waiting = spans.toSorted((a, b) => b[0] - a[0]);
  let open = [];
  let offset = 0;
  return text.split("\n").map((line) => {
    // Spans count code points, while JavaScript's strings count an emoji twice.
    const letters = Array.from(line);
    open = open.filter(([, end]) => end > offset);
    while (waiting.length && waiting.at(-1)[0] < offset + letters.length) open.push(waiting.pop());
    const inLine = (place) => Math.min(Math.max(place - offset, 0), letters.length);
    const own = open.map(([start, end, kind]) => ({ start: inLine(start), end: inLine(end), ...kind }));
    offset += letters.length + 1;
    return line.trim() && h("p", scriptOf(line), marked(letters, own));
  });
}

/** Overlapping spans share one mark, which is cut into pieces wherever one of them starts or ends. */
export function marked(letters, spans) {
  const starts = Map.groupBy(spans, (span) => span.start);
  const cuts = [...new Set([0, letters.length, ...spans.flatMap((span) => [span.start, span.end])])];
  const nodes = [];
  let open = [];
  let mark = null;
  cuts.sort((a, b) => a - b);
  for (let place = 1; place < cuts.length; place++) {
    const from = cuts[place - 1];
    const piece = letters.slice(from, cuts[place]).join("");
    open = [...open, ...(starts.get(from) ?? [])].filter((span) => span.end > from);
    const phrases = open.filter((span) => !span.attributes).map((span) => span.index);
    const attributes = Object.assign({}, ...open.map((span) => span.attributes));
    if (phrases.length) {
      if (!mark) nodes.push((mark = h("mark")));
      mark.append(h("span", { ...attributes, "data-phrases": phrases.join(" ") }, piece));
    } else {
      mark = null;
      nodes.push(open.length ? h("span", attributes, piece) : piece);
    }
  }
  return nodes;
}
