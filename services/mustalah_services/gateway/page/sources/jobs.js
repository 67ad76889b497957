// Jobs and their progress. The server lists the unfinished ones, and the browser remembers those that it has seen.

import { addressOf } from "../core/address.js";
import { get } from "../core/api.js";
import { h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { onDevice } from "../core/memory.js";
import { every } from "../core/timing.js";
import { serverWords } from "../parts/causes.js";
import { badge, card } from "../parts/controls.js";
import { closeDialogs, openDialog } from "../parts/dialogs.js";
import { timeOf } from "../parts/documents.js";
import { failureList } from "../parts/files.js";
import { empty, region } from "../parts/states.js";

const REFRESH_SECONDS = 1.5;
// Counted apart, so that a stream of other clients' jobs doesn't push the user's own off the list.
const KEPT = { own: 8, others: 6 };
const KEPT_MILLISECONDS = 24 * 3_600_000;
const FAILURES_LISTED = 200;
const CLASH_ADVICE = "on_conflict=replace";

export function jobCard(corpus, signal, replaceOffer) {
  const shelf = `jobs.${corpus}`;
  const remembered = () => onDevice.get(shelf) ?? known;
  let known = [];

  function remember(jobs) {
    const latest = jobs.filter((job) => Date.now() - job.seen < KEPT_MILLISECONDS).sort((a, b) => b.seen - a.seen);
    const kept = [
      ...latest.filter((job) => job.name).slice(0, KEPT.own),
      ...latest.filter((job) => !job.name).slice(0, KEPT.others),
    ];
    known = latest.filter((job) => kept.includes(job));
    onDevice.set(shelf, known);
    return known;
  }

  /** A job that has expired is null. */
  const reread = (id) =>
    get(`v1/jobs/${id}`, {}, signal).catch((error) => {
      if (error.status !== 404 && error.status !== 410) throw error;
      return null;
    });

  async function load() {
    const { items } = await get("v1/jobs", { corpus }, signal);
    const news = new Map(items.map((job) => [job.id, job]));
    const unheard = remembered().filter((job) => job.status !== "done" && !news.has(job.id));
    await Promise.all(unheard.map(async ({ id }) => news.set(id, await reread(id))));
    const old = remembered().filter((job) => news.get(job.id) !== null);
    const fresh = items.slice(0, KEPT.others).filter((job) => !old.some(({ id }) => id === job.id));
    const jobs = [
      ...fresh.map((job) => ({ ...job, seen: Date.now() })),
      ...old.map((job) => ({ ...job, ...news.get(job.id) })),
    ];
    return remember(jobs);
  }

  const rows = (jobs) => jobs.map((job) => row(job, replaceOffer));
  const list = region(load, (jobs) => (jobs.length ? h("ul.rows.jobs", rows(jobs)) : empty("upload", "jobs.empty")));
  every(REFRESH_SECONDS, signal, list.refresh);

  function track(job, name) {
    remember([{ ...job, name, seen: Date.now() }, ...remembered().filter(({ id }) => id !== job.id)]);
    if (!signal.aborted) list.refresh();
  }

  return { element: card(t("jobs.title"), null, list), track };
}

function row(job, replaceOffer) {
  const { id, name, status, total, succeeded, failed, seen, corpus, replaced = 0, unchanged = 0, warnings = [] } = job;
  const title = name || t("jobs.other");
  const isDone = status === "done";
  const drawFailures = (found) => {
    const hasClash = name && found.some(({ error }) => error.includes(CLASH_ADVICE));
    return h("div.stack", hasClash && replaceOffer(job, closeDialogs), failureList(found, failed));
  };
  const showFailures = () =>
    openDialog(
      "drawer",
      t("jobs.failuresOf", { name: title }),
      region(() => failuresOf(job), drawFailures),
    );
  return h(
    "li",
    h(
      "div.grow",
      h(
        "div.chips",
        h("strong", quoted(title)),
        badge(isDone ? (failed ? "warning" : "good") : "neutral", t(`jobs.${status}`)),
      ),
      !isDone && h("progress", { max: total, value: succeeded + failed, "aria-label": title }),
      h(
        "p.facts",
        h("span", t("jobs.progress", { done: succeeded - replaced - unchanged, total })),
        replaced > 0 && h("span", t("jobs.replaced", { count: replaced })),
        unchanged > 0 && h("span", t("jobs.unchanged", { count: unchanged })),
        timeOf(new Date(seen).toISOString()),
        isDone &&
          succeeded > 0 &&
          h("a", { href: addressOf("corpus", { corpus }), "data-focus": `terms ${id}` }, t("jobs.terms")),
      ),
      warnings.length > 0 && h("div.warning", h("p", t("jobs.warnings")), warnings.map((text) => serverWords(text))),
    ),
    failed > 0 && h("button.warning", { onclick: showFailures, "data-focus": id }, t("jobs.failed", { n: failed })),
  );
}

async function failuresOf({ id, failed }) {
  const wanted = Math.min(failed, FAILURES_LISTED);
  const found = [];
  let page = { next: "0" };
  do {
    page = await get(`v1/jobs/${id}/results`, { cursor: page.next });
    found.push(...page.items.filter((outcome) => outcome.error));
  } while (page.next && page.items.length && found.length < wanted);
  return found.slice(0, FAILURES_LISTED);
}
