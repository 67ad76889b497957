// The rows of the term table.

import { h, quoted } from "../core/dom.js";
import { fixed, number, t } from "../core/language.js";
import { bar } from "../parts/charts.js";
import { decisionButtons } from "./actions.js";
import { ROWS } from "./pages.js";

const FORMS_SHOWN = 3;

const otherForms = ({ text, variants }) => variants.filter((form) => form !== text).slice(0, FORMS_SHOWN);

/** The page of `terms` that starts at `first`. `measure` names their scores. */
export function grid(kind, measure, terms, first, glossary, open) {
  const best = Math.max(...terms.map((term) => term.score));
  const score = (value) => (kind === "keyphrases" ? `${fixed(value * 100, 1)}%` : fixed(value, best > 10 ? 1 : 3));
  // The focus is kept by rank, so that hiding a term leaves it on the next one.
  const row = (term, rank) =>
    h(
      "tr",
      h("td.rank", number(rank + 1)),
      h(
        "th",
        { scope: "row" },
        h("button.plain.term", { onclick: () => open(term), "data-focus": `term ${rank}` }, quoted(term.text)),
      ),
      h("td.optional", t(`kind.${term.kind}`)),
      h("td.forms", quoted(otherForms(term).join("، "))),
      h("td.score", h("div", bar(term.score / best), h("span.figure", score(term.score)))),
      h("td.count", number(term.frequency)),
      h("td.count.optional", number(term.documents)),
      h("td.decide", decisionButtons(glossary, { ...term, status: glossary.statusOf(term) }, rank)),
    );
  const columns = [
    h("th.rank", "#"),
    h("th", t(`column.${kind}`)),
    h("th.optional", t("filter.kind")),
    h("th.forms", t("column.forms")),
    h("th.score", t(`measure.${measure}`)),
    h("th.count", t("column.frequency")),
    h("th.count.optional", t("column.documents")),
    h("th.decide", t("column.decision")),
  ];
  return h(
    "table.terms",
    { "aria-label": t(`list.${kind}`) },
    h("caption.hint", t(`measure.${measure}.meaning`)),
    h("thead", h("tr", columns)),
    h(
      "tbody",
      terms.slice(first, first + ROWS).map((term, place) => row(term, first + place)),
    ),
  );
}
