// Jobs and their progress: the corpus's latest uploads, and other jobs that are seen unfinished.

import { addressOf } from "../core/address.js";
import { call, get } from "../core/api.js";
import { h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { every } from "../core/timing.js";
import { badge, card } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { timeOf } from "../parts/documents.js";
import { warningList } from "../parts/files.js";
import { attempt } from "../parts/notices.js";
import { empty, region } from "../parts/states.js";
import { countsOf, openRows } from "./rows.js";
import { uploadName } from "./uploads.js";

const REFRESH_SECONDS = 2;
// So that a stream of other clients' jobs doesn't push the uploads out of sight.
const OTHERS_KEPT = 4;
const REMOVAL_SECONDS = 600;

export function jobCard(corpus, signal, resend) {
  const others = new Map();

  function track(job, name) {
    others.set(job.id, { name, time: new Date().toISOString(), ...others.get(job.id), job });
    if (others.size > OTHERS_KEPT) others.delete(others.keys().next().value);
  }

  async function reread(entry) {
    const { id } = entry.job;
    try {
      entry.job = await get(`v1/jobs/${id}`, {}, signal);
    } catch (error) {
      if (error.status !== 404 && error.status !== 410) throw error;
      others.delete(id);
    }
  }

  async function load() {
    const unfinished = await get("v1/jobs", { corpus }, signal);
    const { items: uploads } = await get("v1/uploads", { corpus }, signal);
    const uploaded = new Set(uploads.map(({ job }) => job.id));
    for (const id of uploaded) others.delete(id);
    await Promise.all([...others.values()].filter(({ job }) => job.status !== "done").map(reread));
    const fresh = unfinished.items.filter(({ id }) => !uploaded.has(id)).slice(0, OTHERS_KEPT);
    for (const job of fresh) if (!others.has(job.id)) track(job, t("jobs.other"));
    return [...uploads, ...others.values()].sort((a, b) => new Date(b.time) - new Date(a.time));
  }

  const rows = (jobs) => jobs.map((job) => row(job, resend, list.refresh));
  const list = region(load, (jobs) => (jobs.length ? h("ul.rows.jobs", rows(jobs)) : empty("upload", "jobs.empty")));
  every(REFRESH_SECONDS, signal, list.refresh);
  return { element: card(t("jobs.title"), null, list), track, refresh: list.refresh };
}

async function removeAdded({ id, added }, title) {
  const why = t("upload.removal", { articles: t("count.articles", { n: added }) });
  if (await confirmed(t("upload.removeAsk", { name: title }), why, t("remove"))) {
    await call("DELETE", `v1/uploads/${id}/documents`, { seconds: REMOVAL_SECONDS });
  }
}

function row(entry, resend, onChange) {
  const { id, status, total, added, succeeded, failed, corpus } = entry.job;
  const title = entry.name ?? uploadName(entry.files[0], entry.file_count);
  const isDone = status === "done";
  // Only an upload's rows are kept.
  const count = ([kind, text]) => {
    const selector = ["failed", "warned"].includes(kind) ? "chip.warning" : "chip";
    const onclick = () => openRows(entry, title, kind, resend);
    if (!entry.files) return h(`span.${selector}`, text);
    return h(`button.${selector}`, { onclick, "data-focus": `${kind} ${id}` }, text);
  };
  const terms = h("a", { href: addressOf("corpus", { corpus }), "data-focus": `terms ${id}` }, t("jobs.terms"));
  const isRemoved = entry.removed != null;
  const onclick = () => attempt(() => removeAdded(entry.job, title).finally(onChange));
  const removal = entry.files && added > 0 && h("button.quiet", { onclick, "data-focus": `remove ${id}` }, t("upload.remove"));
  return h(
    "li",
    h(
      "div.grow.stack",
      h(
        "div.chips",
        h("strong", quoted(title)),
        badge(isDone ? (failed ? "warning" : "good") : "neutral", t(`jobs.${status}`)),
        isRemoved && badge("neutral", t("upload.removed", { n: entry.removed })),
      ),
      !isDone && h("progress", { max: total, value: succeeded + failed, "aria-label": title }),
      h("div.chips", countsOf(entry).map(count)),
      warningList(Object.keys(entry.warnings ?? {})),
      h("p.facts", timeOf(entry.time), isDone && !isRemoved && [succeeded > 0 && terms, removal]),
    ),
  );
}
