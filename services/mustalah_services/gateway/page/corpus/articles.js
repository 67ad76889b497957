// The articles under the filters, each with the sentence that the query found.

import { corpusPath, download, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { select } from "../parts/controls.js";
import { documentList } from "../parts/documents.js";
import { empty } from "../parts/states.js";
import { chosenFilters, filterBar } from "./filters.js";
import { exportButton, filterCard } from "./table.js";
import { openTerm } from "./term.js";

const SORTS = ["latest", "relevance"];

export function articleList(context) {
  const { corpus, glossary, signal } = context;
  const path = corpusPath(corpus, "/documents");
  const content = h("div.articles");
  let sort = SORTS[0];
  const question = () => ({ ...chosenFilters(), sort: chosenFilters().q ? sort : null });
  const choose = (chosen) => {
    sort = chosen;
    reload();
  };
  const sorts = SORTS.map((name) => [name, t(`sort.${name}`)]);
  const order = select(sorts, sort, choose, { "aria-label": t("order") });

  function reload() {
    order.hidden = !chosenFilters().q;
    const load = (cursor) => get(path, { ...question(), cursor, limit: 20 }, signal);
    const open = (text) => openTerm(glossary, { text }, chosenFilters());
    fill(
      content,
      documentList(load, open, () => empty("search", "articles.none")),
    );
  }

  const save = (format) => exportButton(format, () => download(path, { ...question(), format }, `${corpus}.${format}`));
  const tools = h("header", order, h("span.grow"), save("csv"), save("xlsx"));
  reload();
  return { element: [filterCard(filterBar(context, false, reload)), h("div.card", tools, content)], reload };
}
