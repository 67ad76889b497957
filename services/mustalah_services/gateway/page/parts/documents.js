// Stored documents: a summary for lists, and the whole of one in a drawer.

import { corpusPath, get } from "../core/api.js";
import { h, outsideLink, quoted, scriptOf } from "../core/dom.js";
import { moment, relative, t } from "../core/language.js";
import { topicBadge } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { highlighted, marked } from "./highlight.js";
import { icon } from "./icons.js";
import { pagedRegion, region } from "./states.js";

const PHRASES_IN_SUMMARY = 5;

export const getDocument = (corpus, id, signal) =>
  get(corpusPath(corpus, `/documents/${encodeURIComponent(id)}`), {}, signal);

/** The title, or else the first words. */
export function headline({ title, text }) {
  const whole = (title || text).slice(0, 1000).trim();
  const letters = Array.from(whole);
  const shown =
    letters.length > 120
      ? `${letters
          .slice(0, 120)
          .join("")
          .replace(/\s+\S*$/, "")}…`
      : whole;
  return shown || t("document.untitled");
}

export const timeOf = (time) => h("time", { dir: "auto", datetime: time, title: moment(time) }, relative(time));

const byline = ({ topic, source, time }, ...more) =>
  h("div.byline", topic && topicBadge(topic), source && quoted(source), timeOf(time), more);

const tagsOf = (result) => (result.tags ?? []).map((tag) => h("span.chip.tag", quoted(tag.label)));

/** The sentence that a query found in the text, with its words marked. */
function snippetOf({ text, snippet, matches = [] }) {
  if (!matches.length) return null;
  const start = Array.from(text.slice(0, text.indexOf(snippet))).length;
  const letters = Array.from(snippet);
  const inside = matches.filter(([from, to]) => from >= start && to <= start + letters.length);
  const spans = inside.map(([from, to]) => ({ start: from - start, end: to - start, index: 0 }));
  return h("p.snippet", scriptOf(snippet), marked(letters, spans));
}

/** Documents, a page at a time, under their number. `loadPage(cursor)` gives a page of the API. */
export function documentList(loadPage, onTerm, drawNothing) {
  const total = h("p.hint.total", { role: "status" });
  const load = async (cursor) => {
    const page = await loadPage(cursor);
    total.textContent = page.total ? t("count.articles", { n: page.total }) : "";
    return page;
  };
  const summaries = (documents) =>
    h(
      "ul.summaries",
      documents.map((stored) => documentSummary(stored, onTerm)),
    );
  return [total, pagedRegion(load, summaries, drawNothing)];
}

export function documentSummary(stored, onTerm) {
  const title = headline(stored);
  const chip = ({ text }) => h("button.chip", { onclick: () => onTerm(text) }, quoted(text));
  return h(
    "li.summary",
    { dir: scriptOf(title).dir },
    byline(stored),
    h("h3", scriptOf(title), h("button.plain", { onclick: () => openDocument(async () => stored) }, title)),
    snippetOf(stored),
    h(
      "div.chips",
      stored.result.keyphrases.slice(0, PHRASES_IN_SUMMARY).map(chip),
      tagsOf(stored.result).slice(0, PHRASES_IN_SUMMARY),
    ),
  );
}

/** With a concordance `line`, that occurrence is marked instead of the keyphrases, as are a query's matches. */
export function openDocument(load, line) {
  const draw = (stored) => {
    const own = (name) => (line.field === name ? [[line.start, line.end]] : []);
    const found = line
      ? { spans: own("text"), title_spans: own("title") }
      : { spans: stored.matches ?? [], title_spans: stored.title_matches ?? [] };
    const isFound = found.spans.length + found.title_spans.length > 0;
    const article = highlighted(stored, isFound ? [found] : stored.result.keyphrases);
    if (isFound) requestAnimationFrame(() => article.querySelector("mark")?.scrollIntoView({ block: "center" }));
    const phrases = stored.result.keyphrases.map(({ text }) => h("span.chip", quoted(text)));
    return [
      byline(stored, outsideLink(stored.url, t("document.original"), icon("outside"))),
      article,
      h("div.chips", phrases, tagsOf(stored.result)),
    ];
  };
  openDialog("drawer", t("document"), region(load, draw));
}
