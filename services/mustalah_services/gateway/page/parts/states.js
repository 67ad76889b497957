// Loading, empty and error states, each of which says what to do next.

import { address, addressOf } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { explain } from "./causes.js";
import { icon } from "./icons.js";
import { askForKey } from "./key.js";

// The choice in the address that each of these problems is about.
const STALE_CHOICES = { corpus_not_found: "corpus", unknown_topic: "topic", watchlist_not_found: "watchlist" };

export const loading = () => h("div.loading", { role: "status" }, h("span.spinner"), t("loading"));

/** `name` has a `.title` and a `.next` among the words. */
export const empty = (picture, name, ...actions) =>
  h("div.state", icon(picture), h("strong", t(`${name}.title`)), h("p", t(`${name}.next`)), actions);

/** A link to the same view without the choice that failed, where trying again can't help. */
function wayOut({ code }) {
  const { view, params } = address();
  const choice = STALE_CHOICES[code];
  if (!params[choice]) return null;
  return h("a.button.primary", { href: addressOf(view, { ...params, [choice]: null }) }, t(`without.${choice}`));
}

export function failure(error, retry) {
  const action =
    error.status === 401
      ? h("button.primary", { onclick: async () => (await askForKey()) && retry() }, t("key.enter"))
      : (wayOut(error) ?? h("button", { onclick: () => retry() }, t("retry")));
  return h("div.state.failed", { role: "alert" }, icon(error.status === 401 ? "key" : "alert"), explain(error), action);
}

/**
 * An element that shows `draw(await load())`, with the states in between. Of several loads, the last one counts.
 * `reload()` dims it until the answer comes. `refresh()` is silent, and redraws only what has changed.
 */
export function region(load, draw) {
  const element = h("div.region", loading());
  let latest = 0;
  let shown = null;

  async function update(silently) {
    const turn = ++latest;
    if (!silently) element.setAttribute("aria-busy", true);
    try {
      const answer = await load();
      if (turn !== latest) return;
      // Times such as "a minute ago" change even when the answer doesn't.
      const look = JSON.stringify([answer, Math.floor(Date.now() / 60_000)]);
      if (!silently || look !== shown) {
        const drawn = draw(answer);
        // What is drawn in place stays in place, and the browser then keeps the reader's place in it.
        if (!drawn || drawn !== element.firstChild) fill(element, drawn);
      }
      shown = look;
    } catch (error) {
      if (turn !== latest || error.name === "AbortError") return;
      if (!silently || shown !== String(error)) fill(element, failure(error, element.reload));
      shown = String(error);
    }
    element.removeAttribute("aria-busy");
  }

  element.reload = () => update(false);
  element.refresh = () => update(true);
  element.reload();
  return element;
}

/** A list that grows by a page at a time. `loadPage(cursor)` gives a page of the API. */
export function pagedRegion(loadPage, drawItems, drawNothing) {
  const drawPage = (page) => {
    const rest = h("div.more");
    const more = () =>
      fill(
        rest,
        region(() => loadPage(page.next), drawPage),
      );
    if (page.next) rest.append(h("button", { onclick: more }, t("more")));
    return [drawItems(page.items), page.next && rest];
  };
  return region(
    () => loadPage(null),
    (page) => (page.items.length ? drawPage(page) : drawNothing()),
  );
}

/** A form that sends once at a time, and shows a refusal beneath its fields, with what was typed still there. */
export function form(selector, send, ...content) {
  const refusal = h("div.refusal", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(refusal);
    try {
      await send();
    } catch (error) {
      if (error.name !== "AbortError") fill(refusal, explain(error));
    }
    element.ariaBusy = null;
  };
  const element = h(`form.${selector}`, { onsubmit }, content, refusal);
  return element;
}
