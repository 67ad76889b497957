// The monitor's main card: the stories or the latest articles, with the state of the stream that feeds them.

import { keepInAddress } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { paced } from "../core/timing.js";
import { badge, choices, iconButton } from "../parts/controls.js";
import { follow } from "./stream.js";

const ARRIVALS_SECONDS = 2;

/** `lists` has a function to make each list. `onNews` is called when there may be something new to show. */
export function newsCard(corpus, lists, asked, viewSignal, { onNews, onLost }) {
  const status = h("span", { role: "status" });
  const [count, pause, content] = [h("span.hint"), h("span"), h("div")];
  let following = new AbortController();
  let isPaused = false;
  let list, shown;

  function show(name) {
    shown = name;
    keepInAddress({ list: name === "stories" ? null : name });
    fill(content, (list = lists[name]()));
  }

  // The latest articles are cheap to read, and don't wait for the slower counts.
  const refreshArrivals = paced(viewSignal, () => !isPaused && list.onArrived && list.refresh(), ARRIVALS_SECONDS);
  function refresh() {
    refreshArrivals();
    onNews();
  }

  function drawPause() {
    const [picture, name] = isPaused ? ["play", "live.resume"] : ["pause", "live.pause"];
    const toggle = () => {
      isPaused = !isPaused;
      drawPause();
      refresh();
    };
    fill(pause, iconButton(picture, t(name), toggle, { "data-focus": "pause" }));
    element.classList.toggle("paused", isPaused);
  }

  function followWatchlist(watchlist) {
    following.abort();
    following = new AbortController();
    let arrived = 0;
    fill(count);
    follow(corpus, { watchlist }, AbortSignal.any([viewSignal, following.signal]), {
      onOpen() {
        fill(status, badge("good.pulse", t("live.connected")));
        // Something may have come between the reading of a list and the start of the stream.
        refresh();
      },
      onLost() {
        fill(status, badge("bad", t("live.reconnecting")));
        onLost();
      },
      onArrived(n) {
        fill(count, t("live.arrived", { n: (arrived += n) }));
        list.onArrived?.(n);
        refresh();
      },
    });
  }

  const first = Object.hasOwn(lists, asked) ? asked : "stories";
  const names = Object.keys(lists).map((name) => [name, t(`live.${name}`)]);
  const header = h("header", choices(t("list"), names, first, show), h("span.spacer"), count, status, pause);
  const element = h("section.card.news", { "aria-label": t("live.news") }, header, content);
  show(first);
  drawPause();
  return {
    element,
    follow: followWatchlist,
    isPaused: () => isPaused,
    reload: () => show(shown),
    refresh: () => list.refresh(),
  };
}
