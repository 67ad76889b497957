// The monitor's view: a period's stories, names, trends and topics, and the articles as they arrive.

import { keepInAddress } from "../core/address.js";
import { corpusPath, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { every, paced } from "../core/timing.js";
import { Glossary } from "../corpus/glossary.js";
import { openTerm } from "../corpus/term.js";
import { heading } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { storyList } from "../parts/stories.js";
import { arrivals } from "./arrivals.js";
import { openBrief } from "./brief.js";
import { nameCard, topicCard, trendCard } from "./cards.js";
import { failingFeeds } from "./feeds.js";
import { newsCard } from "./news.js";
import { period } from "./period.js";
import { follow } from "./stream.js";
import { watchlistBar } from "./watchlists.js";
import { welcome } from "./welcome.js";

const REFRESH_SECONDS = 5;

export function liveView(context) {
  return context.corpus.documents ? monitor(context) : firstSteps(context);
}

function firstSteps({ corpus, params, signal, restart }) {
  // From the start, in case the first article came since the corpora were listed.
  follow(corpus.name, { after: 0 }, signal, { onArrived: restart });
  const watchlists = watchlistBar(corpus, params.watchlist, signal, (one) => keepInAddress({ watchlist: one?.id }));
  every(REFRESH_SECONDS, signal, watchlists.refresh);
  const title = heading(t("welcome.title"), t("welcome.summary"));
  return [title, failingFeeds(corpus.name, signal), welcome(corpus.name, restart), watchlists.element];
}

function monitor({ corpus, params, signal, restart }) {
  const { name } = corpus;
  // Nothing is asked until the list of watchlists has shown whether the one in the address still exists.
  let onKnown;
  const known = new Promise((resolve) => (onKnown = resolve));
  let watchlist;
  const ask = (path, more) => known.then(() => get(corpusPath(name, path), { watchlist: watchlist?.id, ...more }, signal));
  const filters = async () => ({ ...(await time.ends()), watchlist: watchlist?.id });
  const glossary = new Glossary(name, signal);
  const onTerm = (term) => openTerm(glossary, term, watchlist && { watchlist: watchlist.id });

  const time = period(params, ask, () => update("reload"));
  const lists = {
    stories: () => storyList(name, async (top) => ask("/stories", { ...(await filters()), top }), () => watchlist?.id),
    articles: () => arrivals(ask, (text) => onTerm({ text })),
  };
  const refreshAll = paced(signal, () => !news.isPaused() && update("refresh"));
  const news = newsCard(name, lists, params.list, signal, { onNews: refreshAll, onLost: () => watchlists.refresh() });
  const cards = [nameCard(ask, filters), trendCard(ask, filters, onTerm), topicCard(name, time.counted, filters)];

  function update(how) {
    time.forget();
    return Promise.all([news, ...cards].map((part) => part[how]()));
  }

  const watchlists = watchlistBar(corpus, params.watchlist, signal, (chosen) => {
    watchlist = chosen;
    keepInAddress({ watchlist: chosen?.id });
    news.follow(chosen?.id);
    if (onKnown) onKnown = onKnown();
    else update("reload");
  });

  // Deletions and reindexing make no event, but change the corpus's summary, which is cheap to ask for.
  let summary = null;
  async function refreshIfChanged() {
    const now = await get(corpusPath(name), {}, signal).catch((error) => error);
    if (now.code === "corpus_not_found") return restart();
    if (JSON.stringify(now) !== summary) refreshAll();
    summary = JSON.stringify(now);
  }
  every(REFRESH_SECONDS, signal, refreshIfChanged);
  every(REFRESH_SECONDS, signal, paced(signal, watchlists.refresh));
  glossary.addEventListener("change", () => update("refresh"));
  if (params.term) onTerm({ text: params.term });

  const onclick = () => openBrief(name, time.choice(), watchlist);
  const brief = h("button.primary", { onclick }, icon("brief"), t("brief"));
  const beside = cards.map((card) => card.element);
  return [
    h("div.heading", time.heading, h("div.actions", time.controls, brief)),
    failingFeeds(name, signal),
    watchlists.element,
    h("div.live", news.element, h("div.stack", beside)),
  ];
}
