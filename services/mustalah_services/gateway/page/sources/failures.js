// Documents that were accepted and then failed in the pipeline. The card shows only while there are some.

import { call, get } from "../core/api.js";
import { h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { every } from "../core/timing.js";
import { serverWords } from "../parts/causes.js";
import { card } from "../parts/controls.js";
import { attempt } from "../parts/notices.js";
import { region } from "../parts/states.js";

const REFRESH_SECONDS = 5;

export function failureCard(corpus, signal, onRetried) {
  async function retry() {
    let cursor = null;
    do {
      const page = await call("POST", "v1/failures/retry", { params: { corpus, cursor } });
      for (const job of page.items) onRetried(job, t("failures.retried"));
      cursor = page.next;
    } while (cursor);
  }

  const draw = ({ items, next }) => {
    const button = h("button", { onclick: () => attempt(retry), "data-focus": "retry" }, t("retry"));
    const advice = h("p.hint", t("failures.why"), " ", next && t("failures.more"));
    const rows = items.map(({ id, error }) => h("li", quoted(id), serverWords(error)));
    return items.length > 0 && card(t("failures.title"), button, h("div.padded.stack", advice, h("ul.failures", rows)));
  };
  const list = region(() => get("v1/failures", { corpus, limit: 20 }, signal), draw);
  every(REFRESH_SECONDS, signal, list.refresh);
  return list;
}
