// The notice that a corpus is being reindexed, so that its figures leave some documents out.

import { corpusPath, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { every } from "../core/timing.js";

const REFRESH_SECONDS = 3;

export function partialNotice(corpus, signal, restart) {
  const notice = h("div.partial", { role: "status" });
  let isPartial = false;
  const show = () => {
    isPartial = true;
    fill(notice, t("partial"));
  };
  if (corpus.stale) show();
  addEventListener("partial", show, { signal });
  every(REFRESH_SECONDS, signal, async () => {
    const summary = isPartial && (await get(corpusPath(corpus.name), {}, signal).catch(() => null));
    if (!summary || summary.stale) return;
    isPartial = false;
    fill(notice, t("partial.over"), h("button", { onclick: restart }, t("partial.refresh")));
  });
  return notice;
}
