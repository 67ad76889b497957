// A result beside its text: the topic, the ranked keyphrases and the house tags, to be copied as tags.

import { h, quoted } from "../core/dom.js";
import { fixed, number, percent, t, topicName } from "../core/language.js";
import { bar } from "../parts/charts.js";
import { topicColour } from "../parts/controls.js";
import { spotlight } from "../parts/highlight.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { empty } from "../parts/states.js";

// A text whose best topic scores less than the first has none, as in the store. Runners-up need only the second.
const LEAST_TOPIC = 0.4;
const LIKELY_TOPIC = 0.1;
const SURE_TAG = 0.5;

export function findings({ keyphrases, topics, tags = [] }, article) {
  if (!keyphrases.length && !tags.length) return empty("search", "analyse.nothing");
  const phraseRows = keyphrases.map((phrase, index) =>
    row(phrase.text, phraseButton(phrase, index, article), phrase.score, keyphrases[0].score, true),
  );
  const tagRows = tags.map(({ label, score }) =>
    row(label, h("span.name", quoted(label)), score, 1, score >= SURE_TAG),
  );
  const ticked = () => {
    const boxes = [...phraseRows, ...tagRows].map((one) => one.querySelector("input"));
    return [...new Set(boxes.filter((box) => box.checked).map((box) => box.value))];
  };
  article.addEventListener("pointerover", (event) => {
    const indexes = event.target.dataset.phrases?.split(" ") ?? [];
    phraseRows.forEach((one, index) => one.classList.toggle("lit", indexes.includes(String(index))));
  });
  return [
    h("h2", t("analyse.topic")),
    topicsOf(topics),
    h("h2", t("analyse.keyphrases")),
    h("ol.ranking.phrases", phraseRows),
    tags.length > 0 && [h("h2", t("analyse.tags")), h("ol.ranking.tags", tagRows)],
    h(
      "div.actions",
      h("button.primary", { onclick: () => copy(ticked(), ", ") }, icon("copy"), t("analyse.copyTags")),
      h("button", { onclick: () => copy(ticked().map(hashtag), " ") }, t("analyse.copyHashtags")),
    ),
  ];
}

function topicsOf(topics) {
  const topic = ({ label, score }) =>
    h("li", { style: topicColour(label) }, quoted(topicName(label)), h("span.figure", percent(score)));
  const likely = topics.filter(({ score }) => score >= LIKELY_TOPIC);
  return likely[0]?.score >= LEAST_TOPIC ? h("ul.topics", likely.map(topic)) : h("p.hint", t("analyse.noTopic"));
}

function row(text, name, score, best, checked) {
  const box = h("input", { type: "checkbox", checked, value: text, "aria-label": t("analyse.include", { text }) });
  return h("li", box, name, bar(score / best), h("span.figure", fixed(score, 2)));
}

/** Pointing at a phrase lights it up in the text, and each press scrolls to its next occurrence. */
function phraseButton({ text, spans, title_spans }, index, article) {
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
    quoted(text),
    occurrences > 1 &&
      h("small", { dir: "ltr", title: t("count.times", { n: occurrences }) }, `×${number(occurrences)}`),
  );
}

const hashtag = (text) => `#${text.replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")}`;

/** Tags are parted by a Latin comma, which is what publishing systems split on. */
function copy(tags, separator) {
  if (!tags.length) return notify(t("analyse.noneTicked"));
  const text = tags.join(separator);
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  // navigator.clipboard is missing on a newsroom's plain http:// address, where this still works.
  document.addEventListener("copy", write);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  notify(copied ? t("analyse.copied", { n: tags.length }) : text);
}
