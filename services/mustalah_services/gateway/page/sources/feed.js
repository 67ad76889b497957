// One feed: its health, and checking, editing or removing it.

import { call } from "../core/api.js";
import { h, outsideLink, quoted } from "../core/dom.js";
import { relative, t } from "../core/language.js";
import { serverWords } from "../parts/causes.js";
import { badge, field, iconButton, select } from "../parts/controls.js";
import { confirmed, openDialog } from "../parts/dialogs.js";
import { attempt, notify } from "../parts/notices.js";
import { form } from "../parts/states.js";

const INTERVALS = [60, 300, 900, 3600, 21_600, 86_400];
const POLL_SECONDS = 45;

export const feedName = (feed) => feed.title || feed.url;

export function pace(seconds) {
  if (seconds % 3600 === 0) return t("every.hours", { n: seconds / 3600 });
  return seconds % 60 === 0 ? t("every.minutes", { n: seconds / 60 }) : t("every.seconds", { n: Math.ceil(seconds) });
}

/** The address and the interval, of a new feed or of the one given. */
export function feedFields({ url = "", interval = 300 } = {}) {
  const placeholder = "https://news.example/rss";
  const address = h("input", { required: true, dir: "ltr", inputmode: "url", placeholder, value: url });
  const options = [...new Set([...INTERVALS, interval])].sort((a, b) => a - b).map((one) => [one, pace(one)]);
  const picker = select(options, interval);
  const read = () => {
    const typed = address.value.trim().replace(/^feed:\/\//, "http://");
    return { url: typed.includes("://") ? typed : `https://${typed}`, interval: Number(picker.value) };
  };
  const elements = [field(t("feeds.url"), address), field(t("feeds.interval"), picker)];
  return { elements, read, clear: () => (address.value = "") };
}

export function feedRow(feed, onChange) {
  const name = feedName(feed);
  const trouble = feed.gone ? ["bad", "gone"] : feed.failures ? ["bad", "failing"] : ["warning", "partly"];
  const [tone, health] = feed.last_error ? trouble : feed.last_poll ? ["good", "ok"] : ["neutral", "new"];
  const link = outsideLink(feed.url, feed.url);
  if (link) link.dataset.focus = `link ${feed.id}`;
  const action = (picture, words, act) =>
    iconButton(picture, t(words, { name }), () => attempt(() => act(feed, onChange)), {
      "data-focus": `${picture} ${feed.id}`,
    });
  return h(
    "li",
    h(
      "div.grow",
      h("div.chips", h("strong", quoted(feed.title || t("feeds.untitled"))), badge(tone, t(`feeds.${health}`))),
      h("p.address", h("bdi", { dir: "ltr" }, link ?? feed.url)),
      h("p.facts", factsOf(feed)),
    ),
    h(
      "div.row-actions",
      action("refresh", "feeds.check", check),
      action("edit", "feeds.edit", edit),
      action("remove", "feeds.remove", remove),
    ),
    feed.last_error && h("div.refusal", h("p", adviceOn(feed)), serverWords(feed.last_error)),
  );
}

function factsOf(feed) {
  const facts = [
    t("count.articles", { n: feed.articles }),
    !feed.gone && pace(Math.max(feed.interval, feed.ttl ?? 0)),
    feed.last_poll && t("feeds.lastPoll", { when: relative(feed.last_poll) }),
    feed.failures > 0 && t("feeds.failures", { count: feed.failures }),
    feed.failures > 0 && feed.next_poll && t("feeds.nextPoll", { when: relative(feed.next_poll) }),
    feed.moved_from && t("feeds.moved"),
    feed.pages_rejected > 0 && t("feeds.rejected", { n: feed.pages_rejected }),
    feed.pages_disallowed > 0 && t("feeds.disallowed", { n: feed.pages_disallowed }),
    feed.pages_failed > 0 && t("feeds.pagesFailed", { n: feed.pages_failed }),
  ];
  return facts.map((fact) => fact && h("span", fact));
}

const adviceOn = (feed) => t(`feedError.${feed.error_code ?? "internal"}`);

async function check(feed, onChange) {
  const name = feedName(feed);
  notify(t("feeds.checking", { name }));
  const polled = await call("POST", `v1/feeds/${feed.id}/poll`, { params: { wait: POLL_SECONDS } });
  onChange();
  if (polled.last_poll === feed.last_poll) notify(t("feeds.stillChecking", { name }));
  else notify(polled.last_error ? adviceOn(polled) : t("feeds.checked", { name: feedName(polled) }));
}

function edit(feed, onChange) {
  const fields = feedFields({ ...feed, url: feed.page ?? feed.url });
  const save = async () => {
    await call("PATCH", `v1/feeds/${feed.id}`, { json: fields.read() });
    dialog.close();
    onChange();
  };
  const actions = h("div.actions", h("button.primary", t("save")));
  const title = t("feeds.edit", { name: feedName(feed) });
  const dialog = openDialog("box", title, form("stack", save, fields.elements, actions));
}

async function remove(feed, onChange) {
  const name = feedName(feed);
  if (!(await confirmed(t("feeds.remove", { name }), t("feeds.removal"), t("remove")))) return;
  await call("DELETE", `v1/feeds/${feed.id}`);
  notify(t("feeds.removed", { name }));
  onChange();
}
