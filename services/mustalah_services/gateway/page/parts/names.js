// Names of people, organisations, places, events and works, and the panel that each one opens.

import { address, addressOf, keepInAddress } from "../core/address.js";
import { corpusPath, get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { number, t } from "../core/language.js";
import { countBars } from "./charts.js";
import { choices, section } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { documentList } from "./documents.js";
import { icon } from "./icons.js";
import { empty, region } from "./states.js";
import { storyList } from "./stories.js";
import { ARTICLES, timeline } from "./timeline.js";
import { openWatchlistForm } from "./watchlist-form.js";

const HUES = { person: 255, organisation: 165, place: 60, event: 330, work: 295 };
// The types that a query can ask for.
const FIELDS = ["person", "organisation", "place"];
const OUTLETS_SHOWN = 8;
const COMPANIONS_SHOWN = 12;

export const NAME_TYPES = Object.keys(HUES);
export const nameColour = (type) => ({ "--hue": HUES[type] });

export function nameChip(entity, filters) {
  const { type, text } = entity;
  const onclick = () => openName(entity, filters);
  return h("button.chip.entity", { style: nameColour(type), title: t(`type.${type}`), onclick }, quoted(text));
}

/** Each type that has names, with them. In one ranking, places would crowd out the people. */
export async function namesByType(load, types = FIELDS) {
  const groups = await Promise.all(types.map(async (type) => [type, (await load(type)).items]));
  return groups.filter(([, entities]) => entities.length > 0);
}

/** Names with their numbers of articles under `filters`. */
export function nameRankings(groups, filters) {
  const row = (entity) =>
    h(
      "li",
      { style: nameColour(entity.type) },
      h("button.plain", { onclick: () => openName(entity, filters), "data-focus": entity.key }, quoted(entity.text)),
      h("span.spacer"),
      h("span.figure", { title: t("count.articles", { n: entity.documents }) }, number(entity.documents)),
    );
  const list = ([type, entities]) => [h("p.hint.name-type", t(`type.${type}.all`)), h("ol.mentioned", entities.map(row))];
  return groups.map(list);
}

/** `key` may be any written form. With `filters`, the panel first counts what the list that it came from counts. */
export function openName({ key, text = key.replace(/^\w+:=?/, "") }, filters) {
  const { corpus = "default" } = address().params;
  const opened = new AbortController();
  const content = h("div.name-profile");

  function show(chosen) {
    const ask = (path, params) => get(corpusPath(corpus, path), { ...chosen, ...params }, opened.signal);
    const load = () =>
      ask(`/entities/${encodeURIComponent(key)}`, { top: COMPANIONS_SHOWN }).catch((error) => {
        if (!["entity_not_found", "corpus_not_found"].includes(error.code)) throw error;
      });
    const draw = (entity) => {
      if (!entity) return unknownName(corpus, text);
      fill(dialog.querySelector("h2"), quoted(entity.text));
      return profile(corpus, entity, chosen, (path, params) => ask(path, { entity: entity.key, ...params }));
    };
    fill(content, region(load, draw));
  }

  const scopes = ["listed", "whole"].map((name) => [name, t(`name.${name}`)]);
  const scope = filters && choices(t("name.scope"), scopes, "listed", (name) => show(name === "listed" ? filters : {}));
  // One name's panel takes the place of another's.
  document.querySelector(".name-drawer[open]")?.close();
  const dialog = openDialog("drawer", text, scope, content);
  dialog.classList.add("name-drawer");
  dialog.addEventListener("close", () => {
    opened.abort();
    if (!document.querySelector(".name-drawer[open]")) keepInAddress({ name: null });
  });
  keepInAddress({ name: key });
  show(filters);
}

function unknownName(corpus, text) {
  const href = addressOf("search", { corpus, q: phrase(text) });
  return empty("search", "name.unknown", h("a.button", { href }, t("name.search")));
}

function profile(corpus, entity, filters, ask) {
  const { text, type, aliases } = entity;
  const watch = () => openWatchlistForm(corpus, { name: text, query: queryFor(entity) });
  const about = h(
    "div.actions",
    h("span.badge.topic", { style: nameColour(type) }, t(`type.${type}`)),
    h("p.hint.grow", aliases.length > 0 && t("name.aliases", { names: aliases.join(t("comma")) })),
    h("button", { onclick: watch }, icon("watch"), t("name.watch")),
  );
  if (!entity.documents) return [about, h("p.hint", t("name.absent"))];
  const loadPage = (cursor) => ask("/documents", { cursor, limit: 10, fold: true });
  const lists = {
    articles: () => documentList(loadPage, null, () => null, { ...filters, entity: entity.key }),
    stories: () => storyList(corpus, (top) => ask("/stories", { top })),
  };
  const list = h("div", lists.articles());
  const names = Object.keys(lists).map((name) => [name, t(`name.${name}`)]);
  const outlets = Object.entries(entity.sources).slice(0, OUTLETS_SHOWN);
  return [
    about,
    timeline(ask, ARTICLES).element,
    h(
      "div.halves",
      outlets.length > 0 && section("outlets", countBars(outlets, quoted)),
      entity.appears_with.length > 0 &&
        section(
          "name.with",
          h(
            "div.chips",
            entity.appears_with.map((other) => nameChip(other, filters)),
          ),
        ),
    ),
    choices(t("list"), names, "articles", (name) => fill(list, lists[name]())),
    list,
  ];
}

/** Text as one phrase of a query. */
export const phrase = (text) => `"${text.replace(/["«»“”„]/g, " ").trim()}"`;

/** A lone surname among the aliases would match everyone else who bears it, so those are left out. */
function queryFor({ text, type, aliases }) {
  const forms = [text, ...aliases.filter((alias) => type !== "person" || alias.includes(" "))];
  return forms.map((form) => (FIELDS.includes(type) ? `${type}:${phrase(form)}` : phrase(form))).join(" OR ");
}
