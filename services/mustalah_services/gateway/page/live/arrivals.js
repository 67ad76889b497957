// The latest articles, of the whole corpus or of one watchlist, with new ones joining at the top.

import { corpusPath, get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { sleep } from "../core/timing.js";
import { badge, card, iconButton } from "../parts/controls.js";
import { sourcesLink } from "../parts/corpora.js";
import { documentSummary, getDocument } from "../parts/documents.js";
import { empty, loading, region } from "../parts/states.js";
import { follow } from "./stream.js";

const SHOWN = 25;
// An event has no title, so each one shown costs a request. In a flood, this paces them and only the latest are shown.
const SECONDS_PER_ARTICLE = 0.15;

export function arrivals(corpus, viewSignal, onTerm) {
  const status = h("span", { role: "status" });
  const count = h("span.hint");
  const pause = h("span");
  const scope = h("div");
  const content = h("div", loading());
  let following = new AbortController();
  let isPaused = false;
  let showWaiting = () => {};

  function setPaused(value) {
    isPaused = value;
    const [picture, name] = isPaused ? ["play", "live.resume"] : ["pause", "live.pause"];
    fill(
      pause,
      iconButton(picture, t(name), () => setPaused(!isPaused), { "data-focus": "pause" }),
    );
    element.classList.toggle("paused", isPaused);
    showWaiting();
  }

  function show(watchlist) {
    following.abort();
    following = new AbortController();
    const signal = AbortSignal.any([viewSignal, following.signal]);
    const params = { watchlist: watchlist?.id };
    const list = h("ul.summaries");
    const nothing = watchlist ? empty("watch", "live.noMatches") : empty("live", "live.empty", sourcesLink(corpus));
    const summary = (stored) => Object.assign(documentSummary(stored, onTerm), { documentId: stored.id });
    let waiting = [];
    let arrived = 0;
    let isShowing = false;
    let hasGap = false;
    let latest = null;

    // Reading the latest only once the stream is open leaves no gap between the two.
    function readLatest() {
      hasGap = isPaused && Boolean(latest);
      if (hasGap) return;
      if (latest) return latest.refresh();
      const load = () => get(corpusPath(corpus, "/documents"), { ...params, limit: SHOWN }, signal);
      latest = region(load, ({ items }) => [fill(list, items.map(summary)), nothing]);
      fill(content, latest);
    }

    async function showNew() {
      if (isShowing) return;
      isShowing = true;
      while (waiting.length && !isPaused && !signal.aborted) {
        await sleep(SECONDS_PER_ARTICLE);
        if (latest.ariaBusy) continue;
        const ids = waiting.splice(0).map((result) => JSON.parse(result).id);
        // One that was deleted meanwhile is left out.
        const found = await Promise.all(ids.map((id) => getDocument(corpus, id, signal).catch(() => null)));
        for (const stored of found.filter((one, place) => one?.id === ids[place])) {
          [...list.children].find((item) => item.documentId === stored.id)?.remove();
          list.prepend(summary(stored));
          list.firstChild.classList.add("fresh");
        }
        while (list.children.length > SHOWN) list.lastChild.remove();
        await sleep(ids.length * SECONDS_PER_ARTICLE);
      }
      isShowing = false;
    }

    showWaiting = () => {
      if (hasGap) readLatest();
      showNew();
    };
    fill(count);
    fill(scope, watchlist && h("p.scope", t("live.only"), " ", h("strong", quoted(watchlist.name))));
    follow(corpus, params, signal, {
      onOpen() {
        fill(status, badge("good.pulse", t("live.connected")));
        readLatest();
      },
      onLost() {
        fill(status, badge("bad", t("live.reconnecting")));
        if (!latest) readLatest();
      },
      onResult(result) {
        waiting = [...waiting.slice(1 - SHOWN), result];
        fill(count, t("live.arrived", { n: ++arrived }));
        showNew();
      },
    });
  }

  const element = card(t("live.arrivals"), [count, status, pause], scope, content);
  element.classList.add("arrivals");
  setPaused(false);
  return { element, show };
}
