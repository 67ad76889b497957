// Stored documents: a summary for lists, and the whole of one in a drawer.

import { corpusPath, get } from "../core/api.js";
import { h, outsideLink, quoted, scriptOf } from "../core/dom.js";
import { moment, relative, t } from "../core/language.js";
import { topicBadge } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { highlighted } from "./highlight.js";
import { icon } from "./icons.js";
import { region } from "./states.js";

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

export function documentSummary(stored, onTerm) {
  const title = headline(stored);
  const chip = ({ text }) => h("button.chip", { onclick: () => onTerm(text) }, quoted(text));
  return h(
    "li.summary",
    { dir: scriptOf(title).dir },
    byline(stored),
    h("h3", scriptOf(title), h("button.plain", { onclick: () => openDocument(async () => stored) }, title)),
    h(
      "div.chips",
      stored.result.keyphrases.slice(0, PHRASES_IN_SUMMARY).map(chip),
      tagsOf(stored.result).slice(0, PHRASES_IN_SUMMARY),
    ),
  );
}

/** With a concordance `line`, that occurrence is marked instead of the keyphrases. */
export function openDocument(load, line) {
  const draw = (stored) => {
    const own = (name) => (line.field === name ? [[line.start, line.end]] : []);
    const marked = line ? [{ spans: own("text"), title_spans: own("title") }] : stored.result.keyphrases;
    const article = highlighted(stored, marked);
    if (line) requestAnimationFrame(() => article.querySelector("mark")?.scrollIntoView({ block: "center" }));
    const phrases = stored.result.keyphrases.map(({ text }) => h("span.chip", quoted(text)));
    return [
      byline(stored, outsideLink(stored.url, t("document.original"), icon("outside"))),
      article,
      h("div.chips", phrases, tagsOf(stored.result)),
    ];
  };
  openDialog("drawer", t("document"), region(load, draw));
}
