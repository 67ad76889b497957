// The period that the stories, names, trends and topics all cover.

import { keepInAddress } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { between, t } from "../core/language.js";
import { iconButton, select } from "../parts/controls.js";

const WINDOWS = ["1h", "6h", "24h", "7d", "30d"];
const DAY = 86_400_000;

/** It ends at the latest article, unless the user has gone back. `ask` puts a question under the chosen watchlist. */
export function period(params, ask, onChange) {
  let window = WINDOWS.includes(params.window) ? params.window : "24h";
  let until = Date.parse(params.until) ? params.until : null;
  let facets = null;
  const [title, summary, back] = [h("h1", t("live.title")), h("p", "\u00a0"), h("span")];

  /** The period's `since` and `until`, with its topics and sources. Every card shares the one answer. */
  function counted() {
    const asked = (facets ??= ask("/facets", { window, until }));
    asked.then(
      (answer) => asked === facets && describe(answer),
      () => asked === facets && (facets = null),
    );
    return asked;
  }

  function describe(answer) {
    const isToday = window === "24h" && !until && Date.now() - new Date(answer.until) < DAY;
    const outlets = Object.keys(answer.sources).length;
    const articles = t("count.articles", { n: answer.total });
    const size = outlets ? t("live.size", { articles, outlets: t("live.outlets", { n: outlets }) }) : articles;
    title.textContent = t(isToday ? "live.today" : "live.title");
    summary.textContent = `${size} · ${between(answer.since, answer.until)}`;
  }

  function move(toWindow, toUntil) {
    [window, until, facets] = [toWindow, toUntil, null];
    keepInAddress({ window, until });
    offerReturn();
    onChange();
  }

  const offerReturn = () => fill(back, until && h("button", { onclick: () => move(window, null) }, t("period.latest")));
  const goBack = async () => move(window, new Date(new Date((await counted()).since) - 1).toISOString());
  const windows = WINDOWS.map((name) => [name, t(`window.${name}`)]);
  offerReturn();
  return {
    heading: h("div", title, summary),
    controls: [
      iconButton("earlier", t("period.earlier"), () => goBack().catch(onChange)),
      select(windows, window, (chosen) => move(chosen, until), { "aria-label": t("window") }),
      back,
    ],
    counted,
    forget: () => (facets = null),
    choice: () => ({ window, until }),
    ends: () => counted().then(({ since, until }) => ({ since, until })),
  };
}
