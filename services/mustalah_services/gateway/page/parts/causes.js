// Saying why something failed, and what to do, in the page's language.

import { ApiError } from "../core/api.js";
import { h } from "../core/dom.js";
import { hasWords, language, t } from "../core/language.js";

// These codes have many causes, which only the server's own words tell apart.
const BROAD = ["invalid_input", "conflict", "not_found", "invalid_query", "over_limit", "too_large"];

/** Our words for a problem or a failed document, with the server's own folded beneath. */
export function cause({ code, facts }, detail) {
  const advice = t([`error.${code}.${facts?.kind}`, `error.${code}`].find(hasWords) ?? "error.internal", facts);
  return [h("p", advice), detail && serverWords(detail, language() === "en" && BROAD.includes(code))];
}

export function explain(error) {
  if (!(error instanceof ApiError)) console.error(error);
  return cause(error, error.status !== 401 && error.message);
}

export const serverWords = (text, open = false) =>
  h("details.detail", { open }, h("summary", t("details")), h("p", { lang: "en", dir: "ltr" }, text));
