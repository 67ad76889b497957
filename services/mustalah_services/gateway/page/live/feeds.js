// A warning that news is being missed, because feeds fail.

import { addressOf } from "../core/address.js";
import { getAll } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { every } from "../core/timing.js";
import { icon } from "../parts/icons.js";

const REFRESH_SECONDS = 15;

export function failingFeeds(corpus, signal) {
  const element = h("p.failing-feeds");
  const link = (n) =>
    h("a", { href: addressOf("sources", { corpus }), "data-focus": "failing" }, icon("alert"), t("live.failing", { n }));

  async function refresh() {
    // The stream's own status tells of a server that doesn't answer.
    const feeds = await getAll("v1/feeds", { corpus }, signal).catch(() => null);
    const count = feeds?.filter((feed) => feed.gone || feed.failures > 0).length;
    if (feeds) fill(element, count > 0 && link(count));
  }

  refresh();
  every(REFRESH_SECONDS, signal, refresh);
  return element;
}
