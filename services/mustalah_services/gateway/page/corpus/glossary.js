// A corpus's decisions about its terms. It announces a `change` after each one.

import { call, corpusPath, get } from "../core/api.js";
import { t } from "../core/language.js";
import { notify } from "../parts/notices.js";

const ACTION_FOR = { approved: "approve", rejected: "reject", undecided: "reset" };

/** A spelling without what writers vary, for matching what is typed against what is on the screen. */
export const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}ـ]/gu, "")
    .replaceAll("ى", "ي")
    .replaceAll("ة", "ه")
    .toLowerCase()
    .trim();

export class Glossary extends EventTarget {
  #signal;
  #loading = null;
  #byName = new Map();
  entries = [];

  constructor(corpus, signal) {
    super();
    this.corpus = corpus;
    this.path = corpusPath(corpus, "/glossary");
    this.#signal = signal;
  }

  /** Read the entries afresh, as a colleague may have changed them. */
  loaded() {
    this.#loading ??= get(this.path, {}, this.#signal)
      .then(({ items }) => {
        const names = (entry) => [entry.key, entry.text, ...entry.aliases].map((name) => [folded(name), entry]);
        this.#byName = new Map(items.flatMap(names));
        return (this.entries = items);
      })
      .finally(() => (this.#loading = null));
    return this.#loading;
  }

  find({ key = "", text }) {
    return (
      this.#byName.get(folded(key)) ?? this.#byName.get(folded(text)) ?? { text, status: "undecided", aliases: [] }
    );
  }

  async setStatus(term, status) {
    const { text } = term;
    const before = this.find(term).status;
    await this.#send({ action: ACTION_FOR[status], terms: [text] });
    notify(t(`decided.${status}`, { text }), () => this.#send({ action: ACTION_FOR[before], terms: [text] }));
  }

  async merge(text, into) {
    await this.#send({ action: "merge", terms: [text], into });
    notify(t("decided.merged", { text, into }), () => this.#send({ action: "split", terms: [text] }));
  }

  async split(text, into) {
    await this.#send({ action: "split", terms: [text] });
    notify(t("decided.split", { text, into }), () => this.#send({ action: "merge", terms: [text], into }));
  }

  dismiss(text, into) {
    return this.#send({ action: "dismiss", terms: [text], into });
  }

  async define(text, definition) {
    await this.#send({ action: "approve", terms: [text], definition });
    notify(t("decided.defined", { text }));
  }

  async #send(json) {
    await call("POST", this.path, { json });
    // A read that began before the decision would not show it.
    this.#loading = null;
    this.dispatchEvent(new Event("change"));
  }
}
