// Live: articles as they arrive, what is rising, the mix of topics, and the watchlists.

import { keepInAddress } from "../core/address.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { every } from "../core/timing.js";
import { Glossary } from "../corpus/glossary.js";
import { openTerm } from "../corpus/term.js";
import { heading } from "../parts/controls.js";
import { sourcesLink } from "../parts/corpora.js";
import { empty } from "../parts/states.js";
import { arrivals } from "./arrivals.js";
import { follow } from "./stream.js";
import { trendCards } from "./trends.js";
import { watchlists } from "./watchlists.js";

const REFRESH_SECONDS = 5;

export function liveView({ corpus, params, signal, restart }) {
  const title = heading(t("live.title"), t("live.summary"));
  if (!corpus.exists) {
    // From the start, in case the first article came since the corpora were listed.
    follow(corpus.name, { after: 0 }, signal, { onResult: restart });
    return [title, h("div.card", empty("live", "live.empty", sourcesLink(corpus.name)))];
  }
  const glossary = new Glossary(corpus.name, signal);
  const onTerm = (term) => openTerm(glossary, term);
  const trends = trendCards(corpus.name, params.window, signal, onTerm);
  const stream = arrivals(corpus.name, signal, (text) => onTerm({ text }));
  const watch = (watchlist) => {
    keepInAddress({ watchlist: watchlist?.id });
    stream.show(watchlist);
  };

  every(REFRESH_SECONDS, signal, trends.refreshIfStale);
  glossary.addEventListener("change", trends.reload);
  if (params.term) onTerm({ text: params.term });
  const watching = watchlists(corpus.name, params.watchlist, signal, watch);
  return [title, h("div.live", stream.element, trends.rising, h("div.stack", watching, trends.mix))];
}
