// The feeds that a corpus follows, with their health.

import { call, getAll } from "../core/api.js";
import { h, outsideLink, quoted } from "../core/dom.js";
import { relative, t } from "../core/language.js";
import { every } from "../core/timing.js";
import { serverWords } from "../parts/causes.js";
import { badge, card, field, iconButton, select } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { attempt, notify } from "../parts/notices.js";
import { empty, form, region } from "../parts/states.js";

const INTERVALS = [60, 300, 900, 3600, 21_600, 86_400];
const REFRESH_SECONDS = 3;

export function feedCard(corpus, signal) {
  const url = h("input", { required: true, dir: "ltr", inputmode: "url", placeholder: "https://news.example/rss" });
  const interval = select(
    INTERVALS.map((seconds) => [seconds, pace(seconds)]),
    300,
  );

  async function add() {
    const typed = url.value.trim();
    const json = { corpus, url: typed.includes("://") ? typed : `https://${typed}`, interval: Number(interval.value) };
    await call("POST", "v1/feeds", { json });
    url.value = "";
    list.reload();
  }

  async function remove(feed) {
    const name = feed.title || feed.url;
    if (!(await confirmed(t("feeds.remove", { name }), t("feeds.removal"), t("remove")))) return;
    await call("DELETE", `v1/feeds/${feed.id}`);
    notify(t("feeds.removed", { name }));
    list.reload();
  }

  const failingFirst = (a, b) => Boolean(b.last_error) - Boolean(a.last_error) || new Date(b.added) - new Date(a.added);
  const list = region(
    () => getAll("v1/feeds", { corpus }, signal),
    (feeds) =>
      feeds.length
        ? h(
            "ul.rows.feeds",
            feeds.toSorted(failingFirst).map((feed) => row(feed, remove)),
          )
        : empty("sources", "feeds.empty"),
  );
  every(REFRESH_SECONDS, signal, list.refresh);
  const fields = [
    field(t("feeds.url"), url),
    field(t("feeds.interval"), interval),
    h("button.primary", t("feeds.add")),
  ];
  return card(t("feeds.title"), null, form("add-feed", add, fields), list);
}

function pace(seconds) {
  if (seconds % 3600 === 0) return t("every.hours", { n: seconds / 3600 });
  return seconds % 60 === 0 ? t("every.minutes", { n: seconds / 60 }) : t("every.seconds", { n: Math.ceil(seconds) });
}

function row(feed, remove) {
  const trouble = feed.gone ? "gone" : "failing";
  const [tone, health] = feed.last_error ? ["bad", trouble] : feed.last_poll ? ["good", "ok"] : ["neutral", "new"];
  const link = outsideLink(feed.url, feed.url);
  if (link) link.dataset.focus = `link ${feed.id}`;
  const facts = [
    t("count.articles", { n: feed.articles }),
    !feed.gone && pace(Math.max(feed.interval, feed.ttl ?? 0)),
    feed.last_poll && t("feeds.lastPoll", { when: relative(feed.last_poll) }),
    feed.moved_from && t("feeds.moved"),
    feed.pages_rejected > 0 && t("feeds.rejected", { n: feed.pages_rejected }),
    feed.pages_disallowed > 0 && t("feeds.disallowed", { n: feed.pages_disallowed }),
    feed.pages_failed > 0 && t("feeds.pagesFailed", { n: feed.pages_failed }),
  ];
  const advice = [
    feed.gone ? t("feeds.goneAdvice") : feed.failures > 0 && t("feeds.failures", { n: feed.failures }),
    feed.next_poll && t("feeds.nextPoll", { when: relative(feed.next_poll) }),
  ];
  return h(
    "li",
    h(
      "div.grow",
      h("div.chips", h("strong", quoted(feed.title || t("feeds.untitled"))), badge(tone, t(`feeds.${health}`))),
      h("p.address", h("bdi", { dir: "ltr" }, link ?? feed.url)),
      h(
        "p.facts",
        facts.map((fact) => fact && h("span", fact)),
      ),
      feed.last_error && h("div.refusal", h("p", advice.filter(Boolean).join(" ")), serverWords(feed.last_error)),
    ),
    iconButton("remove", t("feeds.remove", { name: feed.title || feed.url }), () => attempt(() => remove(feed)), {
      "data-focus": `remove ${feed.id}`,
    }),
  );
}
