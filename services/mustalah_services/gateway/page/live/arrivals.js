// The articles in order of arrival, of the whole corpus or of one watchlist.

import { t } from "../core/language.js";
import { documentSummary } from "../parts/documents.js";
import { growingList } from "../parts/lists.js";
import { empty } from "../parts/states.js";

const ARTICLES_AT_FIRST = 25;
// New articles lengthen the list up to this. Beyond it they push the earlier ones behind "Show more".
const MOST_UNASKED = 100;
const PAGE_LIMIT = 500;

export function arrivals(ask, onTerm) {
  async function load(size) {
    const items = [];
    let page = { next: 0 };
    while (page.next != null && items.length < size) {
      const limit = Math.min(size - items.length, PAGE_LIMIT);
      page = await ask("/documents", { sort: "arrival", cursor: page.next, limit });
      items.push(...page.items);
    }
    return { items, total: page.total };
  }

  const list = growingList("ul.summaries", ARTICLES_AT_FIRST, {
    load,
    drawItem(stored, isNew) {
      const summary = documentSummary(stored, onTerm);
      summary.classList.toggle("fresh", isNew);
      return summary;
    },
    drawTotal: (n) => t("live.total", { count: t("count.articles", { n }) }),
    drawNothing: () => empty("watch", "live.noMatches"),
  });
  list.onArrived = (count) => list.makeRoom(count, MOST_UNASKED);
  return list;
}
