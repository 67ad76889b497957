// Sources: where a corpus's documents come from, and what went wrong on the way.

import { h } from "../core/dom.js";
import { corpusName, t } from "../core/language.js";
import { heading } from "../parts/controls.js";
import { openNewCorpus } from "../parts/corpora.js";
import { icon } from "../parts/icons.js";
import { failureCard } from "./failures.js";
import { feedCard } from "./feeds.js";
import { jobCard } from "./jobs.js";
import { uploadCard } from "./uploads.js";

export function sourcesView({ corpus: { name }, signal }) {
  const feeds = feedCard(name, signal);
  const uploads = uploadCard(name, { onAccepted: () => jobs.refresh(), onOpml: feeds.importOpml });
  const jobs = jobCard(name, signal, uploads.send);
  const create = h("button", { onclick: openNewCorpus }, icon("add"), t("corpus.new"));
  return [
    heading(t("sources.title"), t("sources.summary", { name: corpusName(name) }), create),
    h(
      "div.sources",
      feeds.element,
      h("div.stack", uploads.element, jobs.element, failureCard(name, signal, jobs.track)),
    ),
  ];
}
