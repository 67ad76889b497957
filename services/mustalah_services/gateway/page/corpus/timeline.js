// A term's counts over time.

import { h } from "../core/dom.js";
import { date, t } from "../core/language.js";
import { columns } from "../parts/charts.js";
import { select } from "../parts/controls.js";
import { region } from "../parts/states.js";

const DAY = { day: "numeric", month: "long", year: "numeric" };
const INTERVALS = {
  hour: { hours: 1, format: { day: "numeric", month: "long", hour: "numeric", minute: "2-digit" } },
  day: { hours: 24, format: DAY },
  week: { hours: 168, format: DAY },
  month: { hours: 672, format: { month: "long", year: "numeric" } },
  year: { hours: 8760, format: { year: "numeric" } },
};
const MOST_COLUMNS = 130;

export function timeline(ask) {
  let chosen = "";

  async function load() {
    if (chosen) return { interval: chosen, points: (await ask("/timeline", { interval: chosen })).items };
    const { items: points } = await ask("/timeline");
    const hoursTo = (point) => (new Date(point.time) - new Date(points[0].time)) / 3_600_000;
    const names = Object.keys(INTERVALS);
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
    if (!total("frequency")) return h("p.hint", t("term.absent.title"));
    const usage = (frequency, documents) =>
      t("term.usage", {
        times: t("count.times", { n: frequency }),
        documents: t("count.inDocuments", { n: documents }),
      });
    const nameOf = (index) => {
      const start = date(points[index].time, INTERVALS[interval].format);
      return interval === "week" ? t("term.week", { start }) : start;
    };
    const describe = (index) =>
      points[index].frequency ? usage(points[index].frequency, points[index].documents) : t("term.unused");
    return [
      h("p.usage", usage(total("frequency"), total("documents"))),
      columns(
        points.map((point) => point.frequency),
        t("term.timeline"),
        nameOf,
        describe,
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
