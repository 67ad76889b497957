// What stands beside the stories: the names, the rising terms and the mix of topics.

import { addressOf } from "../core/address.js";
import { h, quoted } from "../core/dom.js";
import { number, t, topicName } from "../core/language.js";
import { countBars, sparkline, uncounted } from "../parts/charts.js";
import { card, select, topicColour } from "../parts/controls.js";
import { NAME_TYPES, nameRankings, namesByType } from "../parts/names.js";
import { empty, region } from "../parts/states.js";

const NAMES_SHOWN = 10;
const NAMES_OF_EACH_TYPE = 4;
const TRENDS_SHOWN = 8;
const TOPICS_SHOWN = 20;

/** Each card has `reload` and `refresh`, as a region has. `filters()` gives the period's ends and the watchlist. */
const cardOf = (title, tools, content) => ({ ...content, element: card(title, tools, content) });

export function nameCard(ask, filters) {
  const types = [["", t("type.all")], ...NAME_TYPES.map((name) => [name, t(`type.${name}.all`)])];
  const type = select(types, "", () => list.reload(), { "aria-label": t("type") });
  const load = async () => {
    const chosen = await filters();
    const [only, top] = type.value ? [[type.value], NAMES_SHOWN] : [undefined, NAMES_OF_EACH_TYPE];
    return { chosen, groups: await namesByType((one) => ask("/entities", { ...chosen, type: one, top }), only) };
  };
  const draw = ({ chosen, groups }) =>
    groups.length ? [nameRankings(groups, chosen), h("p.note", t("names.note"))] : h("p.note", t("names.none"));
  const list = region(load, draw);
  return cardOf(t("names.title"), type, list);
}

export function trendCard(ask, filters, onTerm) {
  const draw = ({ items }) => {
    if (!items.length) return empty("live", "trends.empty");
    const rows = items.map((trend) => trendRow(trend, onTerm));
    return [h("ol.trends", rows), h("p.note", t("trends.note"))];
  };
  const load = async () => ask("/trends", { ...(await filters()), top: TRENDS_SHOWN });
  return cardOf(t("trends.title"), null, region(load, draw));
}

function trendRow(trend, onTerm) {
  const counts = trend.series.map((point) => point.documents);
  const rise = trend.originals / trend.expected;
  return h(
    "li",
    h(
      "div.grow",
      h("button.plain.term", { onclick: () => onTerm(trend), "data-focus": trend.key }, quoted(trend.text)),
      trend.headline && h("p.hint.story-headline", quoted(trend.headline)),
      h("p.hint", t("count.articles", { n: trend.documents })),
    ),
    sparkline(counts, t("trends.series", { counts: counts.join(t("comma")) })),
    counts.slice(0, -1).some(Boolean)
      ? h(
          "span.rise",
          { dir: "ltr", title: t("trends.rise") },
          rise < 99 ? `×${number(rise, rise < 10 ? 1 : 0)}` : "×99+",
        )
      : h("span.rise", t("trends.new")),
  );
}

/** A topic leads to the very articles that it counts. */
export function topicCard(corpus, counted, filters) {
  const load = async () => ({ chosen: await filters(), ...(await counted()) });
  const draw = ({ chosen, topics, total }) => {
    const [rows, without] = [Object.entries(topics), uncounted(topics, total)];
    const link = (topic) =>
      h("a", { href: addressOf("search", { corpus, ...chosen, topic }), "data-focus": topic }, quoted(topicName(topic)));
    if (!rows.length) return h("p.note", t("mix.none"));
    const note = without > 0 && h("p.note", t("mix.without", { n: without }));
    return [countBars(rows.slice(0, TOPICS_SHOWN), link, topicColour), note];
  };
  return cardOf(t("mix.title"), null, region(load, draw));
}
