// What became of an upload, row by row.

import { get } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";
import { t } from "../core/language.js";
import { cause } from "../parts/causes.js";
import { columnChoice } from "../parts/columns.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { fileButton, placeOf, warningList } from "../parts/files.js";
import { empty, pagedRegion } from "../parts/states.js";
import { sentAs } from "./uploads.js";

/** Each kind of row that a job has, with its number in words. */
export function countsOf({ job: { added, replaced, unchanged, failed, total }, warned }) {
  const others = Object.entries({ replaced, unchanged, warned, failed }).filter(([, count]) => count > 0);
  return [
    ["added", t("jobs.progress", { done: added, total })],
    ...others.map(([kind, count]) => [kind, t(`jobs.${kind}`, { count })]),
  ];
}

/** `resend(files, params)` uploads again. */
export function openRows(upload, title, first, resend) {
  const { id } = upload.job;
  const list = h("div");

  /** Send the upload's files again, or only the one named. Another browser has to be given them first. */
  function again(params, name) {
    const before = sentAs(id, name);
    const send = (files) => {
      dialog.close();
      resend(files, { ...before.params, ...params });
    };
    if (before.files.length) send(before.files);
    else fill(list, h("div.stack", h("p", t("upload.chooseAgain")), h("div.actions", fileButton(send))));
  }

  const replaceOffer = () =>
    h(
      "div.caution",
      h("p", t("upload.clash")),
      h("button.danger", { onclick: () => again({ on_conflict: "replace" }) }, t("upload.replace")),
    );
  const item = (row) => {
    const choice = columnChoice(row.columns, (fields) => again(fields, row.file));
    const fault = choice ?? (row.code || row.error ? cause({ code: row.code || "analysis_failed" }, row.error) : null);
    return h(
      "li",
      h("p.hint", placeOf(row)),
      row.title && h("p", quoted(row.title)),
      fault && h("div.refusal", fault),
      warningList(row.warnings),
    );
  };
  const hasClash = (rows) => rows.some(({ code }) => code === "id_clash");
  const draw = (rows) => [hasClash(rows) && replaceOffer(), h("ul.failures", rows.map(item))];
  const show = (only) => {
    const loadPage = (cursor) => get(`v1/uploads/${id}/rows`, { only, cursor });
    fill(
      list,
      pagedRegion(loadPage, draw, () => empty("upload", "jobs.noRows")),
    );
  };
  const dialog = openDialog("drawer", title, choices(t("jobs.rows"), countsOf(upload), first, show), list);
  show(first);
}
