// The measure and the filters of the term table, which are kept in the address.

import { address, keepInAddress } from "../core/address.js";
import { corpusPath, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { corpusName, number, t, topicName } from "../core/language.js";
import { checkbox, field, select } from "../parts/controls.js";
import { attempt } from "../parts/notices.js";
import { region } from "../parts/states.js";

const FILTERS = ["q", "topic", "source", "since", "until"];
const MEASURES = ["termhood", "frequency", "keyness", "c-value", "hybrid", "llr", "pmi", "t-score", "dice"];
const KINDS = ["term", "name"];
// These compare a phrase's parts, which a single word doesn't have.
const OF_PAIRS = ["llr", "pmi", "t-score", "dice"];

export function chosenFilters() {
  const { params } = address();
  return Object.fromEntries(FILTERS.filter((name) => params[name]).map((name) => [name, params[name]]));
}

export function chosenRanking() {
  const { params } = address();
  const measure = MEASURES.includes(params.measure) ? params.measure : MEASURES[0];
  return {
    measure,
    kind: KINDS.includes(params.kind) ? params.kind : null,
    against: measure === "keyness" ? params.against : null,
    single_words: params.single_words && !OF_PAIRS.includes(measure) ? true : null,
  };
}

export function clearFilters() {
  keepInAddress(Object.fromEntries(FILTERS.map((name) => [name, null])));
}

export function filterBar({ corpus, corpora, signal }, isRanked, onChange) {
  const set = (name) => (value) => {
    keepInAddress({ [name]: value || null });
    onChange();
    if (FILTERS.includes(name)) attempt(countFacets);
  };

  function ranking() {
    const { measure, kind, against, single_words } = chosenRanking();
    const others = corpora
      .filter((other) => other.name !== corpus && other.documents)
      .map(({ name }) => [name, corpusName(name)]);
    const reference = field(
      t("filter.against"),
      select([["", t("filter.automatic")], ...others], against, set("against")),
    );
    const singles = checkbox(t("filter.singleWords"), single_words, set("single_words"));
    const offer = (chosen) => {
      reference.hidden = chosen !== "keyness" || !others.length;
      singles.hidden = OF_PAIRS.includes(chosen);
    };
    const choose = (chosen) => {
      offer(chosen);
      set("measure")(chosen);
    };
    offer(measure);
    const measures = MEASURES.map((name) => [name, t(`measure.${name}`)]);
    const kinds = [["", t("filter.kind.all")], ...KINDS.map((name) => [name, t(`filter.kind.${name}`)])];
    const shown = field(t("filter.kind"), select(kinds, kind, set("kind")));
    return [[field(t("filter.measure"), select(measures, measure, choose)), reference, shown], singles];
  }

  // Only the options are drawn again, so that a field that is being typed in keeps its place.
  const facets = { topic: select([], "", set("topic")), source: select([], "", set("source")) };
  const query = h("input", {
    type: "search",
    dir: "auto",
    spellcheck: "false",
    placeholder: t("filter.q.example"),
    onchange: ({ target }) => set("q")(target.value.trim()),
  });
  let turn = 0;

  function offerFacet(name, counts = {}, nameOf = String) {
    const chosen = chosenFilters()[name];
    // The chosen one stays on offer, though the other filters may leave it nothing.
    const offered = Object.entries(chosen ? { ...counts, [chosen]: counts[chosen] ?? 0 } : counts);
    const options = offered.map(([value, n]) => new Option(`\u2068${nameOf(value)}\u2069 (${number(n)})`, value));
    facets[name].replaceChildren(new Option(t(`filter.${name}.all`), ""), ...options);
    facets[name].value = chosen ?? "";
  }

  async function countFacets() {
    const own = ++turn;
    // The list below says what is wrong with a query.
    const counts = await get(corpusPath(corpus, "/facets"), chosenFilters(), signal).catch((error) => {
      if (error.status !== 422) throw error;
    });
    if (own !== turn) return;
    offerFacet("topic", counts?.topics, topicName);
    offerFacet("source", counts?.sources);
  }

  function draw() {
    const chosen = chosenFilters();
    const dayField = (name) => {
      // While a year is being typed, it passes through 0002, 0020 and 0202.
      const onchange = ({ target }) => target.validity.valid && set(name)(target.value);
      const limits = { min: "1000-01-01", max: "9999-12-31" };
      return field(t(`filter.${name}`), h("input", { type: "date", value: chosen[name], ...limits, onchange }));
    };
    const [before, after] = isRanked ? ranking() : [];
    const labelled = Object.entries(facets).map(([name, control]) => field(t(`filter.${name}`), control));
    const search = field(t("filter.q"), Object.assign(query, { value: chosen.q ?? "" }));
    search.classList.add("query");
    return h("div.filters", search, before, labelled, dayField("since"), dayField("until"), after);
  }

  return region(countFacets, draw);
}
