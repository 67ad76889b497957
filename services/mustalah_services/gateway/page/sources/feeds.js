// The feeds that a corpus follows: adding, importing and listing them.

import { call, getAll, upload, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { every } from "../core/timing.js";
import { cause, explain } from "../parts/causes.js";
import { card } from "../parts/controls.js";
import { fileButton } from "../parts/files.js";
import { notify } from "../parts/notices.js";
import { empty, form, loading, region } from "../parts/states.js";
import { feedFields, feedName, feedRow, pace } from "./feed.js";

const REFRESH_SECONDS = 3;

export function feedCard(corpus, signal) {
  const fields = feedFields();
  const report = h("div.import-report", { role: "status" });
  const load = () => getAll("v1/feeds", { corpus }, signal);

  async function add() {
    const { url, interval } = fields.read();
    const known = (await load()).find((feed) => !feed.gone && [feed.url, feed.page, feed.moved_from].includes(url));
    // Posting it again would set its interval.
    if (known) notify(t("feeds.known", { name: feedName(known), pace: pace(known.interval) }));
    else await call("POST", "v1/feeds", { json: { corpus, url, interval } });
    fields.clear();
    list.reload();
  }

  async function importOpml(files) {
    fill(report, loading());
    try {
      const path = withQuery("v1/feeds/import", { corpus, interval: fields.read().interval });
      fill(report, importReport(await upload(path, files)));
    } catch (error) {
      fill(report, h("div.refusal", explain(error)));
    }
    list.reload();
  }

  const failingFirst = (a, b) => Boolean(b.last_error) - Boolean(a.last_error) || new Date(b.added) - new Date(a.added);
  const rows = (feeds) => feeds.toSorted(failingFirst).map((feed) => feedRow(feed, list.reload));
  const draw = (feeds) => (feeds.length ? h("ul.rows.feeds", rows(feeds)) : empty("sources", "feeds.empty"));
  const list = region(load, draw);
  every(REFRESH_SECONDS, signal, list.refresh);
  const adding = form("add-feed", add, fields.elements, h("button.primary", t("feeds.add")));
  const element = card(t("feeds.title"), fileButton(importOpml, t("feeds.import")), adding, report, list);
  return { element, importOpml };
}

function importReport({ added, known, refused }) {
  const item = (feed) => h("li", h("bdi", { dir: "ltr" }, feed.url), cause(feed));
  return [
    h("p", t("feeds.imported", { added, known, refused: refused.length })),
    refused.length > 0 && h("ul.refusal.failures", refused.map(item)),
  ];
}
