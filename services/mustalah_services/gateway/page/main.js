// Starts the page, and shows the view that the address names.

import { analyseView } from "./analyse/view.js";
import { address, addressOf, keepInAddress } from "./core/address.js";
import { get } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { language, setLanguage, t } from "./core/language.js";
import { onDevice } from "./core/memory.js";
import { corpusView } from "./corpus/view.js";
import { liveView } from "./live/view.js";
import { examplesNotice } from "./live/welcome.js";
import { corpusPicker, unknownCorpusNotice } from "./parts/corpora.js";
import { closeDialogs } from "./parts/dialogs.js";
import { brand, keyButton, restoreTheme, skipLink, themeButton } from "./parts/header.js";
import { icon } from "./parts/icons.js";
import { openName } from "./parts/names.js";
import { partialNotice } from "./parts/partial.js";
import { region } from "./parts/states.js";
import { searchBox } from "./search/box.js";
import { searchView } from "./search/view.js";
import { sourcesView } from "./sources/view.js";

const TABS = { live: liveView, analyse: analyseView, corpus: corpusView, sources: sourcesView };
const VIEWS = { ...TABS, search: searchView };

const header = h("header.masthead");
const main = h("main", { tabindex: -1 });
const footer = h("footer");
let opened = new AbortController();

function show() {
  opened.abort();
  closeDialogs();
  const { signal } = (opened = new AbortController());
  const { view, params } = address();
  const name = Object.hasOwn(VIEWS, view) ? view : "live";
  document.title = `${t(`view.${name}`)} · ${t("name")}`;
  if (!header.hasChildNodes()) drawHeader(name, [], "");
  const content = region(
    () =>
      get("v1/corpora", {}, signal).catch((error) => {
        // One text can be analysed while the store is down.
        if (name === "analyse" && error.status === 503) return { items: [] };
        throw error;
      }),
    ({ items: corpora }) => {
      const corpus = chooseCorpus(corpora, params.corpus);
      drawHeader(name, corpora, corpus.name);
      if (params.name) openName({ key: params.name });
      const notices = [
        unknownCorpusNotice(corpus, corpora, name),
        examplesNotice(corpus, name),
        partialNotice(corpus, signal, show),
      ];
      return [notices, VIEWS[name]({ corpus, corpora, params, signal, restart: show })];
    },
  );
  fill(main, content);
  fill(footer, h("a", { href: "docs" }, t("reference")));
}

/** The corpus in the address, or the last one used, or the largest. One that `exists` is known to the server. */
function chooseCorpus(corpora, asked) {
  const named = (name) => corpora.find((corpus) => corpus.name === name);
  const usual = named(onDevice.get("corpus")) ?? corpora.toSorted((a, b) => b.documents - a.documents)[0];
  const found = asked ? named(asked) : usual;
  if (!found) return { name: asked || "default", documents: 0, words: 0, exists: false };
  onDevice.set("corpus", found.name);
  keepInAddress({ corpus: found.name });
  return { ...found, exists: true };
}

function drawHeader(current, corpora, corpus) {
  const link = (name) =>
    h(
      "a",
      { href: addressOf(name, { corpus }), "aria-current": name === current ? "page" : null, "data-focus": name },
      icon(name),
      t(`view.${name}`),
    );
  const other = language() === "ar" ? "en" : "ar";
  const switchLanguage = () => {
    onDevice.set("language", other);
    setLanguage(other);
    show();
  };
  fill(
    header,
    skipLink(main),
    brand(addressOf("live", { corpus })),
    h("nav.views", { "aria-label": t("views") }, Object.keys(TABS).map(link)),
    searchBox(),
    h(
      "div.tools",
      corpus && corpusPicker(corpora, corpus, current),
      h("button.quiet", { lang: other, "data-focus": "language", onclick: switchLanguage }, t("otherLanguage")),
      themeButton(),
      keyButton(),
    ),
  );
}

setLanguage(onDevice.get("language"));
restoreTheme();
document.body.append(header, main, footer);
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
});
// A file that misses its target must not replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
show();
