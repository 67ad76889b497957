// The rising terms of a window, and the mix of topics.

import { addressOf, keepInAddress } from "../core/address.js";
import { corpusPath, get } from "../core/api.js";
import { h, quoted } from "../core/dom.js";
import { moment, number, percent, t, topicName } from "../core/language.js";
import { bar, sparkline } from "../parts/charts.js";
import { card, select, topicColour } from "../parts/controls.js";
import { empty, region } from "../parts/states.js";

const WINDOWS = ["1h", "6h", "24h", "7d", "30d"];
const TRENDS_SHOWN = 12;
const TOPICS_SHOWN = 20;
// A refresh waits this many times as long as the last one took, so an open page never keeps a large corpus busy.
const REST = 20;

/** Only a trend's series tells where the server's window starts. */
const windowStart = (trends) => trends[0]?.series.at(-1).time;

export function trendCards(corpus, asked, signal, onTerm) {
  let window = WINDOWS.includes(asked) ? asked : "24h";
  let [size, restUntil] = [null, 0];
  const ask = (path, params) => get(corpusPath(corpus, path), params, signal);
  let trends;

  const rising = region(
    () => (trends = ask("/trends", { window, top: TRENDS_SHOWN })),
    ({ items }) => {
      if (!items.length) return empty("live", "trends.empty");
      const since = moment(windowStart(items));
      return [
        h(
          "ol.trends",
          items.map((trend) => trendRow(trend, onTerm)),
        ),
        h("p.note", t("trends.note", { since })),
      ];
    },
  );
  const loadMix = async () => {
    const since = windowStart((await trends).items);
    return { since, topics: (await ask("/facets", { since })).topics };
  };
  const mix = region(loadMix, ({ since, topics }) => topicMix(corpus, since, topics));
  const choose = (chosen) => {
    window = chosen;
    keepInAddress({ window });
    rising.reload();
    mix.reload();
  };

  /** The corpus's size is cheap to ask for, and changes with any article, whatever watchlist is on the screen. */
  async function refreshIfStale() {
    const started = Date.now();
    if (started < restUntil) return;
    const now = await ask("").then(JSON.stringify, () => null);
    if (now === size) return;
    size = now;
    await Promise.all([rising.refresh(), mix.refresh()]);
    restUntil = started + Math.min((Date.now() - started) * REST, 60_000);
  }

  const windows = select(
    WINDOWS.map((name) => [name, t(`window.${name}`)]),
    window,
    choose,
    { "aria-label": t("window") },
  );
  return {
    rising: card(t("trends.title"), windows, rising),
    mix: card(t("mix.title"), null, mix),
    reload: rising.reload,
    refreshIfStale,
  };
}

function trendRow(trend, onTerm) {
  const counts = trend.series.map((point) => point.documents);
  const rise = trend.originals / trend.expected;
  return h(
    "li",
    h(
      "div.grow",
      h("button.plain.term", { onclick: () => onTerm(trend), "data-focus": trend.key }, quoted(trend.text)),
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

function topicMix(corpus, since, topics) {
  const counts = Object.entries(topics);
  if (!counts.length) return empty("corpus", "mix.empty");
  const total = counts.reduce((sum, [, n]) => sum + n, 0);
  const highest = Math.max(...Object.values(topics));
  const row = ([topic, n]) =>
    h(
      "li",
      { style: topicColour(topic), title: t("count.articles", { n }) },
      h("a", { href: addressOf("corpus", { corpus, topic }), "data-focus": topic }, quoted(topicName(topic))),
      bar(n / highest),
      h("span.figure", percent(n / total)),
    );
  const note = t(since ? "mix.window" : "mix.whole", { count: t("count.articles", { n: total }) });
  return [h("ul.mix", counts.slice(0, TOPICS_SHOWN).map(row)), h("p.note", note)];
}
