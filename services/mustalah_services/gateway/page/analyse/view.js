// Analyse: one text, its keyphrases in place, and its topic. The server stores nothing.

import { call, upload, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { corpusName, t } from "../core/language.js";
import { explain } from "../parts/causes.js";
import { checkbox, heading, select } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { acceptDrops, filesNamed } from "../parts/files.js";
import { highlighted } from "../parts/highlight.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { empty, loading, region } from "../parts/states.js";
import { editor } from "./editor.js";
import { findings } from "./findings.js";
import { annotated } from "./reading.js";
import { documentPicker, readingFaults } from "./reports.js";
import { blank, hasChoices, hasTypedText, keep, work } from "./work.js";

const TOPS = [5, 10, 15, 20, 30];

export function analyseView({ corpus, signal }) {
  const picker = h("div.from-files");
  const faults = h("div.from-files");
  const sheet = h("section.card.sheet", { "aria-label": t("analyse.text") });
  const side = h("section.card.findings", { "aria-label": t("analyse.findings") });
  const desk = h("div.desk", sheet, side);
  let running = new AbortController();

  /** Show the draft, in the editor or analysed. Whatever was under way, or was said about a file, ends. */
  function show(changes) {
    keep(changes);
    running.abort();
    running = new AbortController();
    desk.classList.toggle("is-reading", work.isReading);
    fill(faults);
    fill(picker, work.found && documentPicker(work.found, work.position, openFound));
    if (work.isReading) analyse(work.draft, AbortSignal.any([signal, running.signal]));
    else edit();
  }

  function edit() {
    const onInput = (typed) => {
      keep({ draft: { ...work.draft, ...typed }, isTyped: true });
      fill(faults);
    };
    const onAnalyse = () => show({ isReading: true });
    fill(sheet, editor(work.draft, { onInput, onAnalyse, onExample: openExample, onFiles: readFiles }));
    fill(side, empty("analyse", "analyse.waiting"));
  }

  /** Put another text in the draft's place. With `offerUndo`, all that was there can be brought back. */
  function open({ title, text }, changes, offerUndo = false) {
    const before = { ...work };
    if (offerUndo) notify(t("analyse.replaced"), () => show(before));
    const fresh = { isReading: true, isTyped: false, tags: {}, found: null, position: 0, shelved: {} };
    show({ ...fresh, draft: { title, text }, ...changes });
  }

  async function openExample(story) {
    const ask = () => confirmed(t("analyse.replace"), t("analyse.replaceWhy"), t("analyse.replaceDo"));
    if ((hasTypedText() || hasChoices()) && !(await ask())) return;
    open(story);
  }

  function openFound(position) {
    const { found } = work;
    const { [position]: tags = {}, ...shelved } = { ...work.shelved, [work.position]: work.tags };
    open(found.documents[position], { found, position, tags, shelved }, hasTypedText());
  }

  function analyse(draft, signal) {
    const body = h("div", highlighted(draft, []));
    const extract = () => {
      const params = { top: work.top, corpus: work.withCorpus && corpus.exists ? corpus.name : null };
      return call("POST", "v1/extract", { params, json: draft, signal });
    };
    const results = region(extract, (result) => {
      const { article, legend } = annotated(draft, result);
      fill(body, article, legend);
      return findings(result, article);
    });
    const change = (name) => (value) => {
      keep({ [name]: value });
      results.reload();
    };
    const toEditor = (action) => () => {
      action();
      sheet.querySelector("textarea").focus();
    };
    const startNew = () => open(blank(), { isReading: false }, true);
    const tops = TOPS.map((n) => [n, t("count.phrases", { n })]);
    const withCorpus = t("analyse.withCorpus", { name: corpusName(corpus.name) });
    const tools = h(
      "header",
      h("button", { onclick: toEditor(() => show({ isReading: false })) }, icon("edit"), t("analyse.edit")),
      h("button", { onclick: toEditor(startNew) }, icon("add"), t("analyse.new")),
      h("span.spacer"),
      corpus.exists && checkbox(withCorpus, work.withCorpus, change("withCorpus")),
      select(tops, work.top, change("top"), { "aria-label": t("analyse.top") }),
    );
    fill(sheet, tools, body);
    fill(side, results);
  }

  /** The last text's tags go at once, so that they can't be copied for this file's. The text waits in the editor. */
  async function readFiles(files, fields) {
    show({ isReading: false });
    fill(faults, loading());
    scrollTo(0, 0);
    const own = AbortSignal.any([signal, running.signal]);
    const reading = await upload(withQuery("v1/read", fields), files).catch((error) => {
      if (!own.aborted) fill(faults, h("div.refusal", { role: "alert" }, explain(error)));
    });
    if (!reading || own.aborted) return;
    const { documents, readable } = reading;
    const found = readable > 1 ? { documents: documents.map(({ title, text }) => ({ title, text })), readable } : null;
    if (readable) open(documents[0], { found }, hasTypedText() || hasChoices());
    const onColumns = (name, chosen) => readFiles(filesNamed(files, name), chosen);
    fill(faults, readingFaults(reading, onColumns));
    scrollTo(0, 0);
  }

  show({});
  const title = heading(t("analyse.title"), t("analyse.summary"));
  return acceptDrops(h("div.analyse", title, faults, picker, desk), readFiles);
}
