// Narrowing a search. Every choice is a new address, so Back undoes it.

import { h, quoted } from "../core/dom.js";
import { day, moment, number, t, topicName } from "../core/language.js";
import { uncounted } from "../parts/charts.js";
import { field, section } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

const VALUES_AT_FIRST = 8;
const isDay = (time) => /^\d{4}-\d\d-\d\d$/.test(time);

/** The filters in force, each a link that lifts it. `changed(filters)` gives the address with those changed. */
export function filterChips({ topic, source, since, until }, watchlist, changed) {
  const when = (time) => (!Date.parse(time) ? time : isDay(time) ? day(`${time}T00:00`) : moment(time));
  const labels = {
    watchlist: watchlist && t("search.inWatchlist", { name: watchlist.name }),
    topic: topic && topicName(topic),
    source,
    since: since && t("search.since", { time: when(since) }),
    until: until && t("search.until", { time: when(until) }),
  };
  const chip = ([name, label]) =>
    label &&
    h(
      "a.chip.tag",
      { href: changed({ [name]: null }), "aria-label": t("search.lift", { label }) },
      quoted(label),
      icon("close"),
    );
  return h("div.chips.applied", Object.entries(labels).map(chip));
}

/** What `counts` leave of the `total` has a last row, which is no filter. */
export function facetList(name, counts, total, chosen, changed, nameOf = String) {
  const row = ([value, n]) =>
    h(
      "li",
      h(
        "a",
        { href: changed({ [name]: value === chosen ? null : value }), "aria-current": value === chosen || null },
        quoted(nameOf(value)),
        h("span.figure", number(n)),
      ),
    );
  const rows = Object.entries(counts).map(row);
  const rest = rows.splice(VALUES_AT_FIRST);
  const more = h("li", h("button.plain.hint", { onclick: () => more.replaceWith(...rest) }, t("more")));
  const without = uncounted(counts, total);
  const none = without > 0 && h("li.without.hint", t(`without.${name}`), h("span.figure", number(without)));
  return rows.length > 0 && section(`filter.${name}`, h("ul.facet", rows, rest.length > 0 && more, none));
}

export function dateFacet(filters, changed) {
  const input = (name) => h("input", { type: "date", max: "9999-12-31", value: isDay(filters[name]) && filters[name] });
  const [since, until] = [input("since"), input("until")];
  const onsubmit = (event) => {
    event.preventDefault();
    location.assign(changed({ since: since.value, until: until.value }));
  };
  const fields = [field(t("filter.since"), since), field(t("filter.until"), until)];
  return section("search.dates", h("form.dates", { onsubmit }, fields, h("button", t("search.apply"))));
}
