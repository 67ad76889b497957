// Sending files to a corpus.

import { upload, withQuery } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { explain } from "../parts/causes.js";
import { columnChoice } from "../parts/columns.js";
import { card } from "../parts/controls.js";
import { acceptDrops, fileButton, filesNamed } from "../parts/files.js";

// The files and options of each job that was sent from this page, for sending them again.
const sent = new Map();

export const uploadName = (first, count) => (count === 1 ? first : t("upload.several", { first, n: count - 1 }));

/** What this page sent as a job: all of its files or the one named, and its parameters. */
export function sentAs(id, name) {
  const { files = [], params } = sent.get(id) ?? {};
  return { files: name ? filesNamed(files, name) : files, params };
}

/** An OPML file lists feeds, and goes to `onOpml`. */
export function uploadCard(corpus, { onAccepted, onOpml }) {
  const sending = h("div.stack");
  const refusal = h("div.refusal", { role: "alert" });

  async function send(files, params = {}) {
    const progress = h("progress", { "aria-label": t("upload.sending") });
    const name = uploadName(files[0].name, files.length);
    const row = h("div", h("p.hint", t("upload.sending"), " ", quoted(name)), progress);
    // Once all is sent, the server reads the files, and how long that takes is unknown.
    const onProgress = (share) => (share < 1 ? (progress.value = share) : progress.removeAttribute("value"));
    fill(refusal);
    sending.append(row);
    try {
      // Of several files, each has a cause of its own to list.
      const query = { corpus, ...params, accept_unreadable: files.length > 1 || null };
      const job = await upload(withQuery("v1/jobs", query), files, onProgress);
      sent.set(job.id, { files, params });
      onAccepted();
    } catch (error) {
      const choice = columnChoice(error.facts?.columns, (fields) => send(files, { ...params, ...fields }));
      fill(refusal, h("strong", quoted(name)), choice ?? explain(error));
      refusal.scrollIntoView({ block: "nearest" });
    }
    row.remove();
  }

  function take(files) {
    const { lists, articles } = Object.groupBy(files, ({ name }) => (/\.opml$/i.test(name) ? "lists" : "articles"));
    if (lists) onOpml(lists);
    if (articles) send(articles);
  }

  const zone = h("div.drop-zone", h("strong", t("upload.drop")), h("p.hint", t("files.formats")), fileButton(take));
  const element = acceptDrops(card(t("upload.title"), null, h("div.padded.stack", zone, sending, refusal)), take);
  return { element, send };
}
