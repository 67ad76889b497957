// Stored documents: a summary for lists, and the whole of one in a drawer.

import { address } from "../core/address.js";
import { corpusPath, get } from "../core/api.js";
import { h, outsideLink, quoted, scriptOf } from "../core/dom.js";
import { moment, relative, t } from "../core/language.js";
import { badge, section, topicBadge, unfolding } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { highlighted, marked } from "./highlight.js";
import { icon } from "./icons.js";
import { nameChip } from "./names.js";
import { pagedRegion, region } from "./states.js";
import { articleRows, getStory } from "./stories.js";

const PHRASES_IN_SUMMARY = 5;
const RELATED_SHOWN = 5;
// A clock may be a little fast.
const MINUTES_AHEAD = 15;

export const getDocument = (corpus, id, signal) =>
  get(corpusPath(corpus, `/documents/${encodeURIComponent(id)}`), {}, signal);

/** The title, or else the first words. */
export function headline({ title, text = "" }) {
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

export const timeOf = (time) =>
  h("time.relative", { dir: "auto", datetime: time, title: moment(time) }, relative(time));

// Lists leave an unchanged item alone, and "a minute ago" must still move on.
setInterval(() => {
  for (const time of document.querySelectorAll("time.relative")) time.textContent = relative(time.dateTime);
}, 30_000);

const byline = ({ topic, source, time, reprint_of }, ...more) =>
  h(
    "div.byline",
    topic && topicBadge(topic),
    source && quoted(source),
    timeOf(time),
    new Date(time) - Date.now() > MINUTES_AHEAD * 60_000 && badge("warning", t("document.ahead")),
    reprint_of && badge("neutral", t("reprint")),
    more,
  );

const tagsOf = (result) => (result.tags ?? []).map((tag) => h("span.chip.tag", quoted(tag.label)));

const namesOf = (result) => (result.entities ?? []).filter((entity) => entity.salience > 0);

/** A keyphrase that is a name opens the name's panel, and any other goes to `onTerm`. */
function phraseChip({ text }, result, onTerm) {
  const entity = namesOf(result).find((one) => one.text === text);
  if (entity) return nameChip(entity);
  return onTerm ? h("button.chip", { onclick: () => onTerm(text) }, quoted(text)) : h("span.chip", quoted(text));
}

/** Some `part` of a `whole` text, with the matches that lie in it marked. */
function withMatches(whole, part, matches) {
  const start = Array.from(whole.slice(0, whole.indexOf(part))).length;
  const letters = Array.from(part);
  const inside = matches.filter(([from, to]) => from >= start && to <= start + letters.length);
  return marked(
    letters,
    inside.map(([from, to]) => ({ start: from - start, end: to - start, index: 0 })),
  );
}

export function markedHeadline(stored) {
  const title = headline(stored);
  return title === stored.title.trim() ? withMatches(stored.title, title, stored.title_matches ?? []) : title;
}

/** The sentence that a query found in the text, with its words marked. */
export const snippetOf = ({ text, snippet, matches = [] }) =>
  matches.length > 0 &&
  text.includes(snippet) &&
  h("p.snippet", scriptOf(snippet), withMatches(text, snippet, matches));

/** "And 3 reprints", which unfolds to those of them that pass the list's `filters`. */
function foldedReprints({ id, story, reprint_of, reprints }, filters) {
  const { corpus } = address().params;
  const original = reprint_of ?? id;
  const isCopy = (one) => one.id !== id && (one.reprint_of ?? one.id) === original;
  const copies = () =>
    region(
      () => getStory(corpus, story, filters),
      ({ articles }) => articleRows(corpus, articles.filter(isCopy)),
    );
  const { button, content } = unfolding(t("reprints.folded", { n: reprints }), copies);
  return h("div.reprints", button, content);
}

/**
 * Documents, a page at a time, under their number. `loadPage(cursor)` gives a page of the API.
 * A list whose reprints are folded has the `filters` that chose it.
 */
export function documentList(loadPage, onTerm, drawNothing, filters) {
  const total = h("p.hint.total", { role: "status" });
  const load = async (cursor) => {
    const page = await loadPage(cursor);
    const count = t("count.articles", { n: page.total });
    total.textContent = page.total ? (filters ? t("reprints.apart", { count }) : count) : "";
    return page;
  };
  const summaries = (documents) =>
    h(
      "ul.summaries",
      documents.map((stored) => documentSummary(stored, onTerm, filters)),
    );
  return [total, pagedRegion(load, summaries, drawNothing)];
}

export function documentSummary(stored, onTerm, filters) {
  const { id, result } = stored;
  const title = headline(stored);
  const onclick = () => openDocument(async () => stored);
  return h(
    "li.summary",
    { dir: scriptOf(title).dir },
    byline(stored),
    h("h3", scriptOf(title), h("button.plain", { onclick, "data-focus": id }, markedHeadline(stored))),
    snippetOf(stored),
    h(
      "div.chips",
      result.keyphrases.slice(0, PHRASES_IN_SUMMARY).map((phrase) => phraseChip(phrase, result, onTerm)),
      tagsOf(result).slice(0, PHRASES_IN_SUMMARY),
    ),
    stored.reprints > 0 && foldedReprints(stored, filters),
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
    const { result } = stored;
    const names = namesOf(result);
    const phrases = result.keyphrases.filter(({ text }) => !names.some((name) => name.text === text));
    return [
      byline(stored, outsideLink(stored.url, t("document.original"), icon("outside"))),
      article,
      h(
        "div.chips",
        names.map((name) => nameChip(name)),
        phrases.map((phrase) => phraseChip(phrase, result)),
        tagsOf(result),
      ),
      related(stored),
    ];
  };
  openDialog("drawer", t("document"), region(load, draw));
}

function related({ id }) {
  const { corpus } = address().params;
  return region(
    () => get(corpusPath(corpus, `/documents/${encodeURIComponent(id)}/related`), { top: RELATED_SHOWN }),
    ({ items }) => items.length > 0 && section("document.related", articleRows(corpus, items)),
  );
}
