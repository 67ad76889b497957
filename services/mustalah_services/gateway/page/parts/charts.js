// Bars and lines. Time runs from left to right in both languages, as the digits on the axes do.

import { fill, h, svg } from "../core/dom.js";
import { number } from "../core/language.js";

/** A share from 0 to 1. The figure always stands beside it, so it says nothing to a screen reader. */
export const bar = (share) =>
  h("span.bar", { "aria-hidden": true, style: { "--share": Math.min(Math.max(share || 0, 0), 1) } });

/** `counts` are [value, number] pairs, the largest first. `label` and `colour` take a value. */
export function countBars(counts, label, colour = () => ({})) {
  const row = ([value, n]) =>
    h("li", { style: colour(value) }, label(value), bar(n / counts[0][1]), h("span.figure", number(n)));
  return h("ul.mix", counts.map(row));
}

export function sparkline(values, label) {
  const highest = Math.max(...values, 1);
  const points = values.map((value, index) => [
    3 + (index * 94) / (values.length - 1 || 1),
    28 - (value / highest) * 24,
  ]);
  const [x, y] = points.at(-1);
  return svg(
    "svg",
    { class: "sparkline", viewBox: "0 0 100 32", role: "img", "aria-label": label },
    svg("polygon", { points: `3,30 ${points.join(" ")} ${x},30` }),
    svg("polyline", { points: points.join(" ") }),
    svg("circle", { cx: x, cy: y, r: 2.6 }),
  );
}

/** Columns that the pointer or the arrow keys read one by one. `nameOf` and `describe` take a column's position. */
export function columns(values, label, nameOf, describe) {
  const highest = Math.max(...values, 1);
  const last = values.length - 1;
  const column = (index) => `M${index + 0.1} 100h.8v${(-100 * values[index]) / highest}h-.8z`;
  const cursor = svg("rect", { class: "cursor", width: 1, height: 100 });
  const chosen = svg("path", { class: "chosen" });
  const readout = h("p.readout");
  let current;

  function read(index) {
    current = Math.min(Math.max(index, 0), last);
    cursor.setAttribute("x", current);
    chosen.setAttribute("d", column(current));
    plot.setAttribute("aria-valuenow", current);
    plot.setAttribute("aria-valuetext", `${nameOf(current)}: ${describe(current)}`);
    fill(readout, h("strong", nameOf(current)), h("span", describe(current)));
  }

  function onkeydown(event) {
    const index = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    read(index);
  }

  function point(event) {
    const { left, width } = plot.getBoundingClientRect();
    read(Math.floor(((event.clientX - left) / width) * values.length));
  }

  const slider = { role: "slider", tabindex: 0, "aria-label": label, "aria-valuemin": 0, "aria-valuemax": last };
  const plot = h(
    "div.plot",
    { ...slider, onkeydown, onpointermove: point, onpointerdown: point },
    svg(
      "svg",
      { viewBox: `0 0 ${values.length} 100`, preserveAspectRatio: "none" },
      cursor,
      svg("path", { d: values.map((_, index) => column(index)).join("") }),
      chosen,
    ),
  );
  read(values.lastIndexOf(Math.max(...values)));
  const scale = h("div.scale", h("span", number(highest)), h("span", number(0)));
  const axis = h("div.axis", h("bdi", nameOf(0)), last > 0 && h("bdi", nameOf(last)));
  return h("figure.chart", readout, h("div.frame", { dir: "ltr" }, scale, plot, axis));
}

/** How many of the `total` are in none of the `counts`. */
export const uncounted = (counts, total) => Object.values(counts).reduce((left, n) => left - n, total);
