// Analyse: one text, its keyphrases in place, and its topic. Nothing is stored.

import { call, upload } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { checkbox, heading, select } from "../parts/controls.js";
import { headline } from "../parts/documents.js";
import { acceptDrops, failureList } from "../parts/files.js";
import { highlighted } from "../parts/highlight.js";
import { icon } from "../parts/icons.js";
import { empty, failure, loading, region } from "../parts/states.js";
import { editor } from "./editor.js";
import { findings } from "./findings.js";

const TOPS = [5, 10, 15, 20, 30];

// Outlives the view, so that a look at another one, or a change of language, loses no text.
const work = { draft: { title: "", text: "" }, isReading: false, files: null, top: 10, withCorpus: true };

export function analyseView({ corpus, signal }) {
  const fromFiles = h("div.from-files");
  const sheet = h("section.card.sheet", { "aria-label": t("analyse.text") });
  const side = h("section.card.findings", { "aria-label": t("analyse.findings") });
  const desk = h("div.desk", sheet, side);
  let running = new AbortController();

  function startOver(isReading) {
    running.abort();
    running = new AbortController();
    work.isReading = isReading;
    desk.classList.toggle("is-reading", isReading);
    return AbortSignal.any([signal, running.signal]);
  }

  function edit() {
    startOver(false);
    fill(sheet, editor(work.draft, analyse, readFiles));
    fill(side, empty("analyse", "analyse.waiting"));
  }

  function editAgain(draft) {
    work.draft = draft;
    edit();
    sheet.querySelector("textarea").focus();
  }

  function startNew() {
    work.files = null;
    showFiles();
    editAgain({ title: "", text: "" });
  }

  function analyse(draft) {
    const signal = startOver(true);
    work.draft = draft;
    const body = h("div", highlighted(draft, []));
    const extract = () => {
      const params = { top: work.top, corpus: work.withCorpus && corpus.exists ? corpus.name : null };
      return call("POST", "v1/extract", { params, json: draft, signal });
    };
    const results = region(extract, (result) => {
      const article = highlighted(draft, result.keyphrases);
      fill(body, article);
      return findings(result, article);
    });
    const change = (name) => (value) => {
      work[name] = value;
      results.reload();
    };
    const tops = TOPS.map((n) => [n, t("count.phrases", { n })]);
    const tools = h(
      "header",
      h("button", { onclick: () => editAgain(draft) }, icon("edit"), t("analyse.edit")),
      h("button", { onclick: startNew }, icon("add"), t("analyse.new")),
      h("span.spacer"),
      corpus.exists && checkbox(t("analyse.withCorpus", { name: corpus.name }), work.withCorpus, change("withCorpus")),
      select(tops, work.top, change("top"), { "aria-label": t("analyse.top") }),
    );
    fill(sheet, tools, body);
    fill(side, results);
  }

  async function readFiles(files) {
    fill(fromFiles, loading());
    try {
      work.files = { ...(await upload("v1/read", files)), position: 0 };
    } catch (error) {
      fill(
        fromFiles,
        h(
          "div.card",
          failure(error, () => readFiles(files)),
        ),
      );
      return;
    }
    showFiles();
    if (work.files.documents.length) openFromFiles(0);
  }

  function openFromFiles(position) {
    work.files.position = position;
    const { title, text } = work.files.documents[position];
    analyse({ title, text });
  }

  function showFiles() {
    fill(fromFiles, work.files && filesFound(work.files, openFromFiles));
  }

  showFiles();
  if (work.isReading) analyse(work.draft);
  else edit();
  return acceptDrops(h("div.analyse", heading(t("analyse.title"), t("analyse.summary")), fromFiles, desk), readFiles);
}

function filesFound({ documents, failures, readable, unreadable, position }, onChoose) {
  const options = documents.map((found, index) => [index, `${index + 1}. ${headline(found)}`]);
  const picker = h(
    "label.card.file-picker",
    h("span", t("analyse.found", { count: t("count.documents", { n: readable }) })),
    select(options, position, onChoose),
    readable > documents.length && h("span.hint", t("analyse.onlyFirst", { n: documents.length })),
  );
  const advice = h("p", t("analyse.unreadable", { n: unreadable }), " ", t("files.formats"));
  const refusal = h("div.refusal", { role: "alert" }, advice, failureList(failures.slice(0, 5), unreadable));
  return [readable > 1 && picker, unreadable > 0 && refusal];
}
