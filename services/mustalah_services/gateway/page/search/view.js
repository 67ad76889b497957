// Search: the articles that match a query, over time and by topic, outlet and name.

import { addressOf } from "../core/address.js";
import { corpusPath, download, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, topicName } from "../core/language.js";
import { Glossary } from "../corpus/glossary.js";
import { exportButton } from "../corpus/table.js";
import { openTerm } from "../corpus/term.js";
import { heading, section, select } from "../parts/controls.js";
import { sourcesLink } from "../parts/corpora.js";
import { documentList } from "../parts/documents.js";
import { icon } from "../parts/icons.js";
import { nameRankings, namesByType, phrase } from "../parts/names.js";
import { empty, region } from "../parts/states.js";
import { ARTICLES, timeline } from "../parts/timeline.js";
import { openWatchlistForm, queryHelp } from "../parts/watchlist-form.js";
import { dateFacet, facetList, filterChips } from "./facets.js";

const FILTERS = ["q", "watchlist", "topic", "source", "since", "until"];
const SORTS = ["latest", "relevance"];
const NAMES_SHOWN = 4;

export function searchView({ corpus: { name: corpus, documents }, params, signal }) {
  const filters = Object.fromEntries(FILTERS.filter((name) => params[name]).map((name) => [name, params[name]]));
  const title = filters.q ? t("search.title", { q: filters.q }) : t("search.all");
  if (!documents) return [heading(title), h("div.card", empty("search", "search.empty", sourcesLink(corpus)))];

  const sort = filters.q && SORTS.includes(params.sort) ? params.sort : SORTS[0];
  const changed = (changes) => addressOf("search", { corpus, ...filters, sort: params.sort, ...changes });
  const ask = (path, more) => get(corpusPath(corpus, path), { ...filters, ...more }, signal);
  const glossary = new Glossary(corpus, signal);
  const onTerm = (text) => openTerm(glossary, { text });
  if (params.term) onTerm(params.term);

  function results() {
    const sorts = SORTS.map((name) => [name, t(`sort.${name}`)]);
    const order = select(sorts, sort, (chosen) => location.assign(changed({ sort: chosen })), { "aria-label": t("search.order") });
    const path = corpusPath(corpus, "/documents");
    const save = (format) => exportButton(format, () => download(path, { ...filters, sort, format }, `${corpus}.${format}`));
    const load = (cursor) => ask("/documents", { sort, cursor, limit: 20, fold: true });
    return [
      h("div.card.padded", timeline(ask, ARTICLES).element),
      h(
        "section.card.results",
        h("header", filters.q && order, h("span.spacer"), save("csv"), save("xlsx")),
        documentList(load, onTerm, () => null, filters),
      ),
    ];
  }

  function facets({ topics, sources, total }) {
    const names = () =>
      region(
        () => namesByType((type) => ask("/entities", { type, top: NAMES_SHOWN })),
        (groups) => groups.length > 0 && section("names.title", nameRankings(groups, filters)),
      );
    return h(
      "details.card.facets",
      { open: matchMedia("(width > 52rem)").matches },
      h("summary", t("search.narrow")),
      facetList("topic", topics, total, filters.topic, changed, topicName),
      facetList("source", sources, total, filters.source, changed),
      total > 0 && names(),
      dateFacet(filters, changed),
    );
  }

  function draw([counts, watchlist]) {
    const query = watchlistQuery(filters, watchlist);
    const onclick = () => openWatchlistForm(corpus, { name: filters.q?.slice(0, 200), query });
    const save = query && h("button.primary", { onclick }, icon("watch"), t("search.watch"));
    const nothing = () => h("div.card", empty("search", "search.none", queryHelp()));
    return [
      heading(title, t("count.articles", { n: counts.total }), save),
      filterChips(filters, watchlist, changed),
      h("div.search-view", facets(counts), h("div.stack", counts.total ? results() : nothing())),
    ];
  }

  // The counts come first, so that a fault in the query is told once.
  const watched = () => filters.watchlist && get(corpusPath(corpus, `/watchlists/${encodeURIComponent(filters.watchlist)}`), {}, signal);
  return region(() => Promise.all([ask("/facets"), watched()]), draw);
}

/** The search as one query. A watchlist follows what is to come, so the dates are left out. */
function watchlistQuery({ q, topic, source }, watchlist) {
  const queries = [q, watchlist?.query].filter(Boolean);
  const fields = [topic && `topic:${phrase(topic)}`, source && `source:${phrase(source)}`].filter(Boolean);
  if (queries.length + fields.length === 1) return queries[0] ?? fields[0];
  return [...queries.map((query) => `(${query})`), ...fields].join(" AND ");
}
