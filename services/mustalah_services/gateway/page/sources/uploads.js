// Sending files to a corpus.

import { upload, withQuery } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { card } from "../parts/controls.js";
import { acceptDrops, fileButton } from "../parts/files.js";
import { explain } from "../parts/states.js";

/** `onAccepted` gets the job, and a name for it. */
export function uploadCard(corpus, onAccepted) {
  const sending = h("div.stack");
  const refusal = h("div.refusal", { role: "alert" });

  async function send(files) {
    const name =
      files.length === 1 ? files[0].name : t("upload.several", { first: files[0].name, n: files.length - 1 });
    const progress = h("progress", { "aria-label": t("upload.sending") });
    const row = h("div", h("p.hint", t("upload.sending"), " ", quoted(name)), progress);
    // Once all is sent, the server reads the files, and how long that takes is unknown.
    const onProgress = (share) => (share < 1 ? (progress.value = share) : progress.removeAttribute("value"));
    fill(refusal);
    sending.append(row);
    try {
      onAccepted(await upload(withQuery("v1/jobs", { corpus }), files, onProgress), name);
    } catch (error) {
      fill(refusal, explain(error));
    }
    row.remove();
  }

  const zone = h("div.drop-zone", h("strong", t("upload.drop")), h("p.hint", t("files.formats")), fileButton(send));
  return acceptDrops(card(t("upload.title"), null, h("div.padded.stack", zone, sending, refusal)), send);
}
