// Sending files to a corpus.

import { upload, withQuery } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { card } from "../parts/controls.js";
import { acceptDrops, fileButton } from "../parts/files.js";
import { explain } from "../parts/causes.js";

// The files of each job that was sent from this page, for sending them again.
const sent = new Map();

/** `onAccepted` gets the job, and a name for it. */
export function uploadCard(corpus, onAccepted) {
  const sending = h("div.stack");
  const refusal = h("div.refusal", { role: "alert" });

  async function send(files, on_conflict) {
    const name =
      files.length === 1 ? files[0].name : t("upload.several", { first: files[0].name, n: files.length - 1 });
    const progress = h("progress", { "aria-label": t("upload.sending") });
    const row = h("div", h("p.hint", t("upload.sending"), " ", quoted(name)), progress);
    // Once all is sent, the server reads the files, and how long that takes is unknown.
    const onProgress = (share) => (share < 1 ? (progress.value = share) : progress.removeAttribute("value"));
    fill(refusal);
    sending.append(row);
    try {
      const job = await upload(withQuery("v1/jobs", { corpus, on_conflict }), files, onProgress);
      sent.set(job.id, files);
      onAccepted(job, name);
    } catch (error) {
      fill(refusal, explain(error));
    }
    row.remove();
  }

  /** The offer to send a job's files again, over the articles that have their ids. */
  function replaceOffer(job, onSent) {
    const replace = (files) => {
      onSent();
      send(files, "replace");
    };
    const files = sent.get(job.id);
    const action = files && h("button.danger", { onclick: () => replace(files) }, t("upload.replace"));
    const advice = [t("upload.clash"), !files && ` ${t("upload.chooseAgain")}`];
    return [h("p", advice), h("div.actions", action ?? fileButton(replace))];
  }

  const zone = h("div.drop-zone", h("strong", t("upload.drop")), h("p.hint", t("files.formats")), fileButton(send));
  const element = acceptDrops(card(t("upload.title"), null, h("div.padded.stack", zone, sending, refusal)), send);
  return { element, replaceOffer };
}
