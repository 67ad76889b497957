// The saved queries, above all that they narrow.

import { call, corpusPath, getAll } from "../core/api.js";
import { fill, h, quoted, scriptOf } from "../core/dom.js";
import { t } from "../core/language.js";
import { serverWords } from "../parts/causes.js";
import { iconButton } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { attempt, notify } from "../parts/notices.js";
import { region } from "../parts/states.js";
import { openWatchlistForm, showWatchlist } from "../parts/watchlist-form.js";

const FAILURES_SHOWN = 3;

/** `onChoose` gets the chosen watchlist or undefined: once they are read, and whenever that or its query changes. */
export function watchlistBar({ name: corpus, exists }, chosenId, signal, onChoose) {
  const path = corpusPath(corpus, "/watchlists");
  const tabs = h("div.tabs");
  let announced = null;
  let revealedId;

  function announce(chosen) {
    const look = JSON.stringify([chosen?.id, chosen?.name, chosen?.query]);
    if (look !== announced) onChoose(chosen);
    announced = look;
  }

  function choose(id) {
    chosenId = id;
    list.reload();
  }

  async function remove({ id, name }) {
    if (!(await confirmed(t("watch.remove", { name }), t("watch.removal"), t("remove")))) return;
    chosenId = null;
    await call("DELETE", `${path}/${id}`).finally(list.reload);
  }

  const edit = (watchlist) => openWatchlistForm(corpus, watchlist, () => list.reload());
  // The first watchlist brings its corpus into being, so the whole view starts again.
  const add = () => openWatchlistForm(corpus, {}, ({ id }) => (exists ? choose(id) : showWatchlist(corpus, id)));
  const isFailing = ({ webhook }) => webhook?.failures > 0;

  const tab = (id, ...label) =>
    h("button", { "aria-pressed": id === (chosenId ?? null), "data-focus": id ?? "all", onclick: () => choose(id) }, label);

  function details(watchlist) {
    const { name, query, feed } = watchlist;
    const feedLabel = { title: t("watch.feed"), "aria-label": t("watch.feed") };
    return h(
      "div.chosen",
      h("p.hint.grow", t("live.only"), " ", h("bdi", scriptOf(query), query)),
      h("a.button.quiet.square", { href: `.${feed}`, ...feedLabel }, icon("sources")),
      iconButton("edit", t("watch.edit", { name }), () => edit(watchlist), { "data-focus": "edit" }),
      iconButton("remove", t("watch.remove", { name }), () => attempt(() => remove(watchlist))),
    );
  }

  function trouble(watchlist) {
    const { id, name, webhook } = watchlist;
    const says = t("watch.undelivered", { name, host: webhook.host, n: webhook.pending });
    return h(
      "div.refusal.trouble",
      h("div.grow", h("p", says), serverWords(webhook.last_error)),
      h("button", { onclick: () => edit(watchlist), "data-focus": `mend ${id}` }, t("watch.mend")),
    );
  }

  /** Only the row scrolls, and not the page. */
  function revealChosen() {
    const [own, row] = [tabs.querySelector("[aria-pressed=true]"), tabs].map((one) => one?.getBoundingClientRect());
    if (own) tabs.scrollBy(own.x + own.width / 2 - (row.x + row.width / 2), own.y - row.y);
  }

  function draw(items) {
    const chosen = items.find(({ id }) => id === chosenId);
    if (chosenId && !chosen) {
      notify(t("watch.gone"));
      chosenId = null;
    }
    announce(chosen);
    const named = items.map((one) => tab(one.id, isFailing(one) && icon("alert"), quoted(one.name)));
    fill(tabs, items.length ? [tab(null, t("watch.all")), named] : h("p.hint", t("watch.none")));
    if (chosenId !== revealedId) requestAnimationFrame(revealChosen);
    revealedId = chosenId;
    const failing = items.filter(isFailing).toSorted((a, b) => (b === chosen) - (a === chosen));
    return [chosen && details(chosen), failing.slice(0, FAILURES_SHOWN).map(trouble)];
  }

  async function load() {
    try {
      return exists ? await getAll(path, {}, signal) : [];
    } catch (error) {
      // The articles need not wait for a list that won't come.
      if (announced === null && !signal.aborted) announce(undefined);
      throw error;
    }
  }

  const list = region(load, draw);
  const element = h(
    "section.card.watchlists",
    { "aria-label": t("watch.title") },
    h("div.bar-row", tabs, h("button.quiet", { onclick: add }, icon("add"), h("span", t("watch.new")))),
    list,
  );
  return { element, refresh: list.refresh };
}
