// The saved queries. Choosing one narrows the articles on the screen to its matches.

import { call, corpusPath, getAll } from "../core/api.js";
import { h, quoted, scriptOf } from "../core/dom.js";
import { t } from "../core/language.js";
import { serverWords } from "../parts/causes.js";
import { badge, card, iconButton } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/notices.js";
import { empty, region } from "../parts/states.js";
import { openWatchlistForm } from "./watchlist-form.js";

/** `onChoose` gets the chosen watchlist or undefined: once they are read, and whenever that or its query changes. */
export function watchlists(corpus, chosenId, signal, onChoose) {
  const path = corpusPath(corpus, "/watchlists");
  let announced = null;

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
    await call("DELETE", `${path}/${id}`);
    list.reload();
  }

  function row(watchlist) {
    const { id, name, query, feed, webhook } = watchlist;
    const isChosen = id === chosenId;
    const edit = () => openWatchlistForm(path, watchlist, () => list.reload());
    return h(
      "li",
      h(
        "button.plain.grow",
        { "aria-pressed": isChosen, "data-focus": id, onclick: () => choose(isChosen ? null : id) },
        h("strong", quoted(name)),
        h("span.hint", h("bdi", scriptOf(query), query)),
      ),
      h(
        "a.button.quiet.square",
        { href: `.${feed}`, title: t("watch.feed"), "aria-label": t("watch.feed") },
        icon("sources"),
      ),
      iconButton("edit", t("watch.edit", { name }), edit, { "data-focus": `edit ${id}` }),
      iconButton("remove", t("watch.remove", { name }), () => attempt(() => remove(watchlist))),
      webhook?.failures > 0 && h("div.trouble", badge("bad", t("watch.undelivered")), serverWords(webhook.last_error)),
    );
  }

  const load = () =>
    getAll(path, {}, signal).catch((error) => {
      // The articles need not wait for a list that won't come.
      if (announced === null && !signal.aborted) announce(undefined);
      throw error;
    });
  const list = region(load, (items) => {
    announce(items.find((watchlist) => watchlist.id === chosenId));
    return items.length ? h("ul.watchlists", items.map(row)) : empty("watch", "watch.empty");
  });
  const add = () => openWatchlistForm(path, null, (made) => choose(made.id));
  return card(t("watch.title"), h("button", { onclick: add }, icon("add"), t("watch.add")), list);
}
