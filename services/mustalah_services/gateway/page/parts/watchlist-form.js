// Making or changing a watchlist.

import { addressOf } from "../core/address.js";
import { call, corpusPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { copy } from "./clipboard.js";
import { checkbox, field } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { notify } from "./notices.js";
import { form } from "./states.js";

const EXAMPLES = ['"القطاع الخاص" AND التمويل', "~سعر NEAR/5 نفط*", "المنتخب NOT topic:sport"];

export const queryHelp = () => [
  h("p.hint", t("watch.syntax")),
  h(
    "div.chips",
    EXAMPLES.map((example) => h("span.chip", { dir: "rtl" }, example)),
  ),
];

/** `given` is a watchlist to change, or what a new one starts with. By default, the monitor's view then shows it. */
export function openWatchlistForm(corpus, given, onSaved = ({ id }) => showWatchlist(corpus, id)) {
  const path = corpusPath(corpus, "/watchlists");
  const name = h("input", { required: true, autofocus: true, maxlength: 200, dir: "auto", value: given.name });
  const query = h("input", { required: true, dir: "rtl", spellcheck: "false", value: given.query });
  // The server never tells a webhook's whole address, which may hold a secret.
  const webhook = h("input", { type: "url", dir: "ltr", placeholder: given.webhook?.host ?? "https://" });
  const removal = checkbox(t("watch.removeWebhook"), false, (isTicked) => (webhook.disabled = isTicked));
  const once = checkbox(t("watch.oncePerStory"), given.once_per_story);

  async function save() {
    const json = {
      name: name.value.trim(),
      query: query.value,
      once_per_story: once.control.checked,
      ...(webhook.value && { webhook: { url: webhook.value } }),
      ...(removal.control.checked && { webhook: null }),
    };
    const sent = given.id ? call("PATCH", `${path}/${given.id}`, { json }) : call("POST", path, { json });
    const saved = await sent.catch((error) => {
      pointAtFault(query, error.message);
      throw error;
    });
    dialog.close();
    // First, as `onSaved` may leave the view, which closes every dialog.
    if (saved.secret) await showSecret(saved.secret);
    onSaved(saved);
    if (saved.unseen?.length) notify(t("watch.unseen", { terms: saved.unseen.join(t("comma")) }));
  }

  const dialog = openDialog(
    "box",
    t(given.id ? "watch.change" : "watch.new"),
    form(
      "stack",
      save,
      field(t("watch.name"), name),
      field(t("watch.query"), query),
      queryHelp(),
      field(t(given.webhook ? "watch.webhookKept" : "watch.webhook"), webhook),
      given.webhook && removal,
      once,
      h("div.actions", h("button.primary", t("save"))),
    ),
  );
}

export const showWatchlist = (corpus, watchlist) => location.assign(addressOf("live", { corpus, watchlist }));

/** The server counts code points from 1, and a selection counts UTF-16 units from 0. */
function pointAtFault(input, detail) {
  const place = /^query, at character (\d+)/.exec(detail)?.[1];
  if (!place) return;
  const offset = (count) => Array.from(input.value).slice(0, count).join("").length;
  input.focus();
  input.setSelectionRange(offset(place - 1), offset(place));
}

function showSecret(secret) {
  const shown = h("input", { readonly: true, dir: "ltr", value: secret, onfocus: () => shown.select() });
  const dialog = openDialog(
    "box",
    t("watch.secret"),
    h("p", t("watch.secretOnce")),
    field(t("watch.secret"), shown),
    h("div.actions", h("button.primary", { onclick: () => copy(secret) }, t("copy"))),
  );
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}
