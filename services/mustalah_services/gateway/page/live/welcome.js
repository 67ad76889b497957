// What to do first, while a corpus has no articles.

import { addressOf } from "../core/address.js";
import { call, get, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { openNewCorpus } from "../parts/corpora.js";
import { icon } from "../parts/icons.js";
import { form } from "../parts/states.js";

// Invented news never joins a corpus of real news.
const EXAMPLES_CORPUS = "example-news";

/** Says so where the examples are read, and where real news might be added to them. */
export const examplesNotice = (corpus, view) =>
  corpus.name === EXAMPLES_CORPUS &&
  ["live", "sources"].includes(view) &&
  h("div.caution", h("p", t("welcome.invented")), h("button", { onclick: openNewCorpus }, t("corpus.new")));

export function welcome(corpus, restart) {
  async function showExamples() {
    const job = await call("POST", "v1/jobs", { json: { corpus: EXAMPLES_CORPUS, documents: await examples() } });
    let { status } = job;
    while (status !== "done") ({ status } = await get(`v1/jobs/${job.id}`, { wait: 20 }));
    if (!card.isConnected) return;
    if (corpus === EXAMPLES_CORPUS) restart();
    else location.assign(addressOf("live", { corpus: EXAMPLES_CORPUS }));
  }

  const link = (view) => h("a.button", { href: addressOf(view, { corpus }) }, t(`welcome.${view}.action`));
  const step = (picture, name, action) =>
    h("li.state", icon(picture), h("strong", t(`welcome.${name}.title`)), h("p", t(`welcome.${name}.next`)), action);
  const card = h(
    "ul.card.welcome",
    step("live", "examples", form("stack", showExamples, h("button.primary", t("welcome.examples.action")))),
    step("sources", "sources", link("sources")),
    step("analyse", "analyse", link("analyse")),
  );
  return card;
}

/** The example articles, moved in time so that the last one has just been published. */
async function examples() {
  const lines = (await (await request("GET", "page/examples.jsonl")).text()).trim().split("\n");
  const articles = lines.map((line) => JSON.parse(line));
  const delay = Date.now() - Date.parse(articles.at(-1).published);
  return articles.map((one) => ({ ...one, published: new Date(Date.parse(one.published) + delay) }));
}
