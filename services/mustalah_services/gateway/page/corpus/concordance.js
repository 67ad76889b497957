// A term's occurrences, lined up with the words on either side.

import { h, quoted } from "../core/dom.js";
import { day, t } from "../core/language.js";
import { select } from "../parts/controls.js";
import { getDocument, openDocument } from "../parts/documents.js";
import { pagedRegion } from "../parts/states.js";

const ORDERS = ["time", "before", "after"];

const oneLine = (text) => text.replace(/\s+/g, " ");

export function concordance(corpus, ask, drawNothing) {
  let sort = ORDERS[0];
  const row = (line) =>
    h(
      "li",
      h(
        "button.plain",
        { title: line.title, onclick: () => openDocument(() => getDocument(corpus, line.id), line) },
        h(
          "span.line",
          { dir: "rtl", lang: "ar" },
          h("span.before", h("span", oneLine(line.before))),
          h("mark", oneLine(line.match)),
          h("span.after", oneLine(line.after)),
        ),
        h("span.origin", line.source && quoted(line.source), h("span", day(line.time))),
      ),
    );
  const lines = pagedRegion(
    (cursor) => ask("/concordance", { sort, cursor, limit: 30 }),
    (items) => h("ul.concordance", items.map(row)),
    drawNothing,
  );
  const choose = (order) => {
    sort = order;
    lines.reload();
  };
  const orders = ORDERS.map((order) => [order, t(`order.${order}`)]);
  return [h("div.order", select(orders, sort, choose, { "aria-label": t("order") })), lines];
}
