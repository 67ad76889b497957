// Counts over time: a term's uses, or articles.

import { h } from "../core/dom.js";
import { date, t } from "../core/language.js";
import { columns } from "./charts.js";
import { select } from "./controls.js";
import { region } from "./states.js";

const DAY = { day: "numeric", month: "long", year: "numeric" };
const INTERVALS = {
  hour: { hours: 1, format: { day: "numeric", month: "long", hour: "numeric", minute: "2-digit" } },
  day: { hours: 24, format: DAY },
  week: { hours: 168, format: DAY },
  month: { hours: 672, format: { month: "long", year: "numeric" } },
  year: { hours: 8760, format: { year: "numeric" } },
};
const MOST_COLUMNS = 130;
// The articles of so few days are charted by the hour.
const FEW_DAYS = 3;

// What a chart counts: the field of a point, and the words for some counts, for none, and for none at all.
const USES = {
  field: "frequency",
  describe: ({ frequency, documents }) =>
    t("term.usage", {
      times: t("count.times", { n: frequency }),
      documents: t("count.inDocuments", { n: documents }),
    }),
  none: () => t("term.unused"),
  absent: () => t("term.absent.title"),
};
export const ARTICLES = {
  field: "documents",
  describe: ({ documents }) => t("count.articles", { n: documents }),
  none: () => t("count.articles", { n: 0 }),
  absent: () => t("timeline.undated"),
};

export function timeline(ask, { field, describe, none, absent } = USES) {
  let chosen = "";

  async function load() {
    if (chosen) return { interval: chosen, points: (await ask("/timeline", { interval: chosen })).items };
    const { items: points } = await ask("/timeline");
    const hoursTo = (point) => (new Date(point.time) - new Date(points[0].time)) / 3_600_000;
    const names = Object.keys(INTERVALS);
    const isShort = points.length > 0 && points.length <= FEW_DAYS && hoursTo(points.at(-1)) < FEW_DAYS * 24;
    if (isShort && field === "documents") {
      return { interval: "hour", points: (await ask("/timeline", { interval: "hour" })).items };
    }
    if (points.length < 2) return { interval: "day", points };
    if (points.length <= MOST_COLUMNS) {
      // A change of the clocks may take an hour from the first period.
      return { interval: names.findLast((name) => INTERVALS[name].hours <= hoursTo(points[1]) + 1), points };
    }
    const interval = names.find((name) => hoursTo(points.at(-1)) / INTERVALS[name].hours <= MOST_COLUMNS) ?? "year";
    return { interval, points: (await ask("/timeline", { interval })).items };
  }

  function draw({ interval, points }) {
    const total = (name) => points.reduce((sum, point) => sum + point[name], 0);
    if (!total(field)) return h("p.hint", absent());
    const nameOf = (index) => {
      const start = date(points[index].time, INTERVALS[interval].format);
      return interval === "week" ? t("term.week", { start }) : start;
    };
    return [
      h("p.usage", describe({ frequency: total("frequency"), documents: total("documents") })),
      columns(
        points.map((point) => point[field]),
        t("term.timeline"),
        nameOf,
        (index) => (points[index][field] ? describe(points[index]) : none()),
      ),
    ];
  }

  const chart = region(load, draw);
  const choose = (interval) => {
    chosen = interval;
    chart.reload();
  };
  const intervals = [
    ["", t("filter.automatic")],
    ...Object.keys(INTERVALS).map((name) => [name, t(`interval.${name}`)]),
  ];
  const picker = select(intervals, chosen, choose, { "aria-label": t("interval") });
  return {
    element: h("section.timeline", h("header", h("h3", t("term.timeline")), picker), chart),
    reload: chart.reload,
  };
}
