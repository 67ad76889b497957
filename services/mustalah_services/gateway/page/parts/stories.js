// Stories, each of which unfolds to its outlets and its articles.

import { corpusPath, get } from "../core/api.js";
import { h, outsideLink, quoted, scriptOf } from "../core/dom.js";
import { date, moment, number, t } from "../core/language.js";
import { badge, topicBadge, unfolding } from "./controls.js";
import { getDocument, headline, markedHeadline, openDocument, snippetOf, timeOf } from "./documents.js";
import { icon } from "./icons.js";
import { growingList } from "./lists.js";
import { nameChip } from "./names.js";
import { empty, region } from "./states.js";

const STORIES_AT_FIRST = 15;
const NAMES_SHOWN = 4;
const MATCHES_SHOWN = 50;

export const getStory = (corpus, id, filters) => get(corpusPath(corpus, `/stories/${id}`), filters);

/** `load(top)` gives a page of stories. Under `watched()`, a watchlist's id, they show the words that matched. */
export function storyList(corpus, load, watched = () => null) {
  const unfolded = new Set();
  return growingList("ol.stories", STORIES_AT_FIRST, {
    load,
    drawItem: (story) => storyRow(corpus, story, unfolded, watched()),
    drawTotal: (n) => t("stories.total", { count: t("count.stories", { n }) }),
    drawNothing: () => empty("live", "stories.empty"),
  });
}

function storyRow(corpus, story, unfolded, watchlist) {
  const title = headline(story);
  const outlets = Object.keys(story.sources);
  const matches = () =>
    watchlist && get(corpusPath(corpus, "/documents"), { story: story.id, watchlist, limit: MATCHES_SHOWN });
  const whole = () =>
    region(
      () => Promise.all([getStory(corpus, story.id), matches()]),
      ([found, matched]) => coverage(corpus, found, story.size, matched?.items),
    );
  const onToggle = (isOpen) => unfolded[isOpen ? "add" : "delete"](story.id);
  const { button, content } = unfolding(h("span", scriptOf(title), title), whole, unfolded.has(story.id), onToggle);
  button.dataset.focus = story.id;
  return h(
    "li.story",
    h("div.size", h("strong", number(story.size)), h("span", t("stories.unit", { n: story.size }))),
    h("h3", button),
    h(
      "div.byline",
      story.topic && topicBadge(story.topic),
      outlets.length > 1 ? h("span", t("count.outlets", { n: outlets.length })) : outlets.map(quoted),
      story.reprints > 0 && h("span", t("stories.reprints", { n: story.reprints })),
      timeOf(story.last),
    ),
    h(
      "div.chips",
      story.entities.slice(0, NAMES_SHOWN).map((entity) => nameChip(entity)),
    ),
    content,
  );
}

/** All of a story, of which the list may have `counted` only those of a period, a watchlist or a name. */
function coverage(corpus, story, counted, matches) {
  const outlet = ([source, n]) => h("span.chip", quoted(source), h("span.figure", number(n)));
  return [
    story.size > counted && h("p.hint", t("stories.whole", { count: t("count.articles", { n: story.size }) })),
    story.size > 1 &&
      h("div.chips", { role: "group", "aria-label": t("outlets") }, Object.entries(story.sources).map(outlet)),
    articleRows(corpus, story.articles, matches),
  ];
}

/** A story's articles, a line each. Those among `matches`, the hits of a query, also show their words. */
export function articleRows(corpus, articles, matches = []) {
  const clock = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const row = (article) => {
    const { id, source, url, time, reprint_of } = article;
    const text = headline(article);
    const match = matches.find((one) => one.id === id);
    const onclick = () => openDocument(async () => match ?? getDocument(corpus, id));
    return h(
      "li",
      h(
        "div.byline",
        h("time", { datetime: time, title: moment(time) }, date(time, clock)),
        source && quoted(source),
        reprint_of && badge("neutral", t("reprint")),
        outsideLink(url, t("document.original"), icon("outside")),
      ),
      h("button.plain", { ...scriptOf(text), onclick }, match ? markedHeadline(match) : text),
      match && snippetOf(match),
    );
  };
  return h("ol.coverage", articles.map(row));
}
