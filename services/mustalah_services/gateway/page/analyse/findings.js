// A result beside its text: the topic, the ranked keyphrases and the house tags, to be copied as tags.

import { h, quoted } from "../core/dom.js";
import { number, percent, t, topicName } from "../core/language.js";
import { topicColour } from "../parts/controls.js";
import { spotlight } from "../parts/highlight.js";
import { empty } from "../parts/states.js";
import { tagSheet } from "./tags.js";

// A text whose best topic scores less than the first has none, as in the store. Runners-up need only the second.
const LEAST_TOPIC = 0.4;
const LIKELY_TOPIC = 0.1;
const SURE_TAG = 0.5;

export function findings({ keyphrases, topics, tags = [] }, article) {
  if (!keyphrases.length && !tags.length) return empty("search", "analyse.nothing");
  const sheet = tagSheet();
  const phraseRows = keyphrases.map((phrase, index) =>
    sheet.add(phrase, phrase.score / keyphrases[0].score, true, (label) => phraseButton(label, phrase, index, article)),
  );
  const tagRows = tags.map(({ label, score }) =>
    sheet.add({ text: label, score }, score, score >= SURE_TAG, (label) => h("span.name", label)),
  );
  article.addEventListener("pointerover", (event) => {
    const indexes = event.target.dataset.phrases?.split(" ") ?? [];
    phraseRows.forEach((one, index) => one.classList.toggle("lit", indexes.includes(String(index))));
  });
  return [
    h("h2", t("analyse.topic")),
    topicsOf(topics),
    tagList("phrases", t("analyse.keyphrases"), t("analyse.importance"), phraseRows),
    tagList("tags", t("analyse.tags"), t("analyse.confidence"), tagRows),
    sheet.copyBar,
  ];
}

const tagList = (kind, title, scoreName, rows) =>
  rows.length > 0 && [h("div.columns", h("h2", title), h("span.hint", scoreName)), h(`ol.tag-list.${kind}`, rows)];

function topicsOf(topics) {
  const topic = ({ label, score }) =>
    h("li", { style: topicColour(label) }, quoted(topicName(label)), h("span.figure", percent(score)));
  const likely = topics.filter(({ score }) => score >= LIKELY_TOPIC);
  return likely[0]?.score >= LEAST_TOPIC ? h("ul.topics", likely.map(topic)) : h("p.hint", t("analyse.noTopic"));
}

/** Pointing at a phrase lights it up in the text, and each press scrolls to its next occurrence. */
function phraseButton(label, { spans, title_spans }, index, article) {
  const occurrences = spans.length + title_spans.length;
  let visits = 0;
  const light = () => spotlight(article, index);
  const dim = () => spotlight(article, null);
  const onclick = () => {
    const marks = [...new Set(light().map((piece) => piece.parentNode))];
    marks[visits++ % marks.length]?.scrollIntoView({ block: "nearest" });
  };
  return h(
    "button.plain.name",
    { onclick, onfocus: light, onblur: dim, onpointerenter: light, onpointerleave: dim },
    label,
    occurrences > 1 &&
      h("small", { dir: "ltr", title: t("count.times", { n: occurrences }) }, `×${number(occurrences)}`),
  );
}
