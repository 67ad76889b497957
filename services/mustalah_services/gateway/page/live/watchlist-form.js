// Making or changing a watchlist.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { field } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { notify } from "../parts/notices.js";
import { form } from "../parts/states.js";

const EXAMPLES = ['"القطاع الخاص" AND التمويل', "~سعر NEAR/5 نفط*", "المنتخب NOT topic:sport"];

export function openWatchlistForm(path, existing, onSaved) {
  const name = h("input", { required: true, autofocus: true, dir: "auto", value: existing?.name });
  const query = h("input", { required: true, dir: "rtl", spellcheck: "false", value: existing?.query });
  // The server never tells a webhook's whole address, which may hold a secret.
  const webhook = h("input", { type: "url", dir: "ltr", placeholder: existing?.webhook?.host ?? "https://" });

  async function save() {
    const json = {
      name: name.value.trim(),
      query: query.value,
      ...(webhook.value && { webhook: { url: webhook.value } }),
    };
    const sent = existing ? call("PATCH", `${path}/${existing.id}`, { json }) : call("POST", path, { json });
    const saved = await sent.catch((error) => {
      pointAtFault(query, error.message);
      throw error;
    });
    dialog.close();
    onSaved(saved);
    if (saved.secret) showSecret(saved.secret);
    if (saved.unseen?.length) notify(t("watch.unseen", { terms: saved.unseen.join(t("comma")) }));
  }

  const dialog = openDialog(
    "box",
    t(existing ? "watch.change" : "watch.new"),
    form(
      "stack",
      save,
      field(t("watch.name"), name),
      field(t("watch.query"), query),
      h("p.hint", t("watch.syntax")),
      h(
        "div.chips",
        EXAMPLES.map((example) => h("span.chip", { dir: "rtl" }, example)),
      ),
      field(t(existing?.webhook ? "watch.webhookKept" : "watch.webhook"), webhook),
      h("div.actions", h("button.primary", t("save"))),
    ),
  );
}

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
  openDialog("box", t("watch.secret"), h("p", t("watch.secretOnce")), field(t("watch.secret"), shown));
}
