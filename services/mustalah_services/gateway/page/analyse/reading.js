// The analysed text: keyphrases marked, names underlined by type, and boilerplate greyed out.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { highlighted } from "../parts/highlight.js";
import { nameChip, nameColour, openName } from "../parts/names.js";

// Of each type, the most salient first.
const NAMES_LISTED = 20;

/** The article, and the names of each type beneath it, which are also the key to its colours. */
export function annotated(draft, { keyphrases, entities = [], boilerplate = [] }) {
  // A name that is only in the boilerplate isn't the article's.
  const names = entities.filter(({ salience }) => salience > 0);
  const layers = [
    ...names.map((name, index) => ({
      ...name,
      attributes: { "data-name": index, title: t(`type.${name.type}`), style: nameColour(name.type) },
    })),
    { spans: boilerplate, title_spans: [], attributes: { class: "boilerplate", title: t("analyse.boilerplate") } },
  ];
  const article = highlighted(draft, keyphrases, layers);
  article.addEventListener("click", ({ target }) => {
    if (target.dataset.name && getSelection().isCollapsed) openName(names[target.dataset.name]);
  });
  const group = ([type, own]) =>
    h(
      "div.chips",
      h("span.hint", { "data-name": "", style: nameColour(type) }, t(`type.${type}`)),
      own.slice(0, NAMES_LISTED).map((name) => nameChip(name)),
    );
  const legend = h(
    "div.stack.legend",
    [...Map.groupBy(names, ({ type }) => type)].map(group),
    boilerplate.length > 0 && h("p.hint", t("analyse.greyed")),
  );
  return { article, legend };
}
