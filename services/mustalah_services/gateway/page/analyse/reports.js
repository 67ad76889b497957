// What was found in the files that were dropped, and what could not be read.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { cause } from "../parts/causes.js";
import { columnChoice } from "../parts/columns.js";
import { select } from "../parts/controls.js";
import { headline } from "../parts/documents.js";
import { placeOf, warningList } from "../parts/files.js";

const FAILURES_LISTED = 3;
// Dates and extra columns play no part in analysing one text.
const WARNINGS_SHOWN = ["no_documents", "not_stories", "dialect", "unreadable_pages"];

export function documentPicker({ documents, readable }, position, onChoose) {
  const options = documents.map((found, index) => [index, `${index + 1}. ${headline(found)}`]);
  return h(
    "label.card.file-picker",
    h("span", t("analyse.found", { count: t("count.documents", { n: readable }) })),
    select(options, position, onChoose),
    readable > documents.length && h("span.hint", t("analyse.onlyFirst", { n: documents.length })),
  );
}

/** `onColumns` gets a file's name, and the parameters to read it with. */
export function readingFaults({ failures, failure_origins, unreadable, warning_counts }, onColumns) {
  const item = (failure, index) => {
    const origin = failure_origins[index];
    const choice = columnChoice(origin.columns, (fields) => onColumns(origin.file, fields), ["text", "title"]);
    return h("li", h("strong", placeOf(origin)), choice ?? cause(failure, failure.error));
  };
  const listed = failures.slice(0, FAILURES_LISTED).map(item);
  const more = unreadable > listed.length && h("li", t("failures.unlisted", { n: unreadable - listed.length }));
  const warnings = WARNINGS_SHOWN.filter((code) => code in warning_counts);
  return [
    unreadable > 0 &&
      h("div.refusal", { role: "alert" }, t("analyse.unreadable", { n: unreadable }), h("ul.failures", listed, more)),
    warningList(warnings),
  ];
}
