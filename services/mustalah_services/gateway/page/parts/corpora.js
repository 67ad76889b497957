// Choosing the corpus that every view works on, and making a new one.

import { addressOf } from "../core/address.js";
import { call, corpusPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { corpusName, t } from "../core/language.js";
import { field, select } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { form } from "./states.js";

export function corpusPicker(corpora, current, view) {
  const names = new Set([...corpora.map((corpus) => corpus.name), current]);
  const open = (corpus) => location.assign(addressOf(view, { corpus }));
  const picker = select(
    [...names].map((name) => [name, corpusName(name)]),
    current,
    open,
    { "data-focus": "picker" },
  );
  return h("label.picker", h("span", t("corpus.current")), picker);
}

/** For a link to a corpus that doesn't exist, while others do. */
export function unknownCorpusNotice(corpus, corpora, view) {
  const largest = corpora.toSorted((a, b) => b.documents - a.documents)[0];
  if (corpus.exists || !largest) return null;
  const onclick = () => location.assign(addressOf(view, { corpus: largest.name }));
  return h(
    "div.caution",
    h("p", t("corpus.unknown", { name: corpusName(corpus.name) })),
    h("button", { onclick }, t("corpus.openOther", { name: corpusName(largest.name) })),
  );
}

export function openNewCorpus() {
  const name = h("input", {
    required: true,
    autofocus: true,
    dir: "auto",
    pattern: "[\\p{L}\\p{N}_][\\p{L}\\p{N}_.\\-]{0,63}",
    title: t("corpus.nameRule"),
  });
  const create = async () => {
    // A corpus comes into being with its first setting.
    await call("PATCH", corpusPath(name.value, "/settings"), { json: {} });
    dialog.close();
    location.assign(addressOf("sources", { corpus: name.value }));
  };
  const dialog = openDialog(
    "box",
    t("corpus.new"),
    form(
      "stack",
      create,
      field(t("corpus.name"), name),
      h("p.hint", t("corpus.nameRule")),
      h("div.actions", h("button.primary", t("corpus.create"))),
    ),
  );
}

export const sourcesLink = (corpus) =>
  h("a.button.primary", { href: addressOf("sources", { corpus }) }, t("addSources"));
