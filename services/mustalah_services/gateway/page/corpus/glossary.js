// A corpus's decisions about its terms. It announces a `change` after each one.

import { call, corpusPath, get } from "../core/api.js";
import { t } from "../core/language.js";
import { confirmed } from "../parts/dialogs.js";
import { notify } from "../parts/notices.js";

const QUESTIONS = { merge_into_rejected: "merge.hidden", merge_into_unknown: "merge.unknown" };

export class Glossary extends EventTarget {
  #signal;
  #loading = null;
  #statuses = new Map();
  #sending = new Set();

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
        this.#statuses = new Map(items.flatMap(({ key, text, status }) => [key, text].map((name) => [name, status])));
        return items;
      })
      .finally(() => (this.#loading = null));
    return this.#loading;
  }

  /** The status of a term in a list of the API. */
  statusOf({ key, text }) {
    return this.#statuses.get(key) ?? this.#statuses.get(text) ?? "undecided";
  }

  /** `action` is `approve`, `reject`, `reset` or `restore`. */
  judge(action, text) {
    const message = ({ status }) => t(action === "restore" ? "decided.restored" : `decided.${status}`, { text });
    return this.#decide({ action, terms: [text] }, message);
  }

  /** Asks first if `into` is hidden or unknown. */
  async merge(text, into) {
    const send = (cautious) =>
      this.#decide({ action: "merge", terms: [text], into, cautious }, (entry) =>
        t("decided.merged", { text, into: entry.text }),
      );
    try {
      await send(true);
    } catch (error) {
      const question = QUESTIONS[error.code];
      if (!question) throw error;
      if (await confirmed(t(`${question}.title`, { into }), t(`${question}.next`, { text }), t("merge.anyway"))) {
        await send(false);
      }
    }
  }

  split(text, into) {
    return this.#decide({ action: "split", terms: [text] }, () => t("decided.split", { text, into }));
  }

  dismiss(text, into) {
    return this.#decide({ action: "dismiss", terms: [text], into }, () => t("decided.dismissed", { text, into }));
  }

  /** Only approved terms are exported, so writing about an undecided one approves it. */
  describe({ text, status }, details) {
    const action = status === "undecided" ? "approve" : "describe";
    return this.#decide({ action, terms: [text], ...details }, () => t(`decided.saved.${action}`, { text }));
  }

  async #decide(json, message) {
    const sent = JSON.stringify(json);
    if (this.#sending.has(sent)) return;
    this.#sending.add(sent);
    const { items, change } = await this.#post(this.path, json).finally(() => this.#sending.delete(sent));
    // A repeated decision changes nothing, and must leave the first one's Undo in place.
    if (change) notify(message(items[0]), () => this.#post(`${this.path}/undo`, { change }));
  }

  async #post(path, json) {
    const answer = await call("POST", path, { json });
    // A read that began before the decision would not show it.
    this.#loading = null;
    this.dispatchEvent(new Event("change"));
    return answer;
  }
}
