// A document with its keyphrases marked in place.

import { fill, h, scriptOf } from "../core/dom.js";
import { t } from "../core/language.js";

// A book would hold the browser up for seconds, so the rest waits to be asked for.
const CHARACTERS_AT_FIRST = 60_000;

/** The title and the text. Each marked piece lists its phrases' positions in `data-phrases`. */
export function highlighted({ title, text }, phrases) {
  const spansIn = (name) => phrases.flatMap((phrase, index) => phrase[name].map((span) => [...span, index]));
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

/** Each line is a paragraph with a direction of its own. A mark ends with its line. */
function paragraphs(text, spans) {
  const waiting = spans.toSorted((a, b) => b[0] - a[0]);
  let offset = 0;
  return text.split("\n").map((line) => {
    // Spans count code points, while JavaScript's strings count an emoji twice.
    const letters = Array.from(line);
    const own = [];
    while (waiting.length && waiting.at(-1)[0] < offset + letters.length) {
      const [start, end, index] = waiting.pop();
      own.push({ start: start - offset, end: Math.min(end - offset, letters.length), index });
    }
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
    open = [...open.filter((span) => span.end > from), ...(starts.get(from) ?? [])];
    if (open.length) {
      if (!mark) nodes.push((mark = h("mark")));
      mark.append(h("span", { "data-phrases": open.map((span) => span.index).join(" ") }, piece));
    } else {
      mark = null;
      nodes.push(piece);
    }
  }
  return nodes;
}
