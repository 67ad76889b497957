// The interface's words, numbers and times, in the language of the document.

import ar from "../words/ar.js";
import en from "../words/en.js";

const WORDS = { ar, en };
// Digits and the calendar are fixed, as browsers disagree on them for plain `ar`.
const LOCALES = { ar: "ar-u-nu-latn-ca-gregory", en: "en-GB" };
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const formats = new Map();

export const language = () => document.documentElement.lang;

export function setLanguage(code) {
  Object.assign(document.documentElement, code === "en" ? { lang: "en", dir: "ltr" } : { lang: "ar", dir: "rtl" });
}

function format(kind, options = {}) {
  const name = `${language()} ${kind} ${JSON.stringify(options)}`;
  if (!formats.has(name)) formats.set(name, new Intl[kind](LOCALES[language()], options));
  return formats.get(name);
}

export const hasWords = (name) => Object.hasOwn(WORDS[language()], name);

/** An entry with plural forms is chosen by `values.n`. Text values are isolated, as they may run either way. */
export function t(name, values = {}) {
  let entry = WORDS[language()][name];
  if (entry === undefined) throw new Error(`no words for ${name}`);
  if (typeof entry === "object") entry = entry[format("PluralRules").select(values.n)] ?? entry.other;
  return entry.replace(/\{(\w+)\}/g, (_, field) =>
    typeof values[field] === "number" ? number(values[field]) : `\u2068${values[field]}\u2069`,
  );
}

export const number = (value, digits = 0) => format("NumberFormat", { maximumFractionDigits: digits }).format(value);
export const fixed = (value, digits) =>
  format("NumberFormat", { minimumFractionDigits: digits, maximumFractionDigits: digits }).format(value);
export const percent = (share) => `${number(share * 100)}%`;
export const date = (time, options) => format("DateTimeFormat", options).format(new Date(time));
export const day = (time) => date(time, { day: "numeric", month: "long", year: "numeric" });
export const moment = (time) => date(time, { dateStyle: "long", timeStyle: "short" });
export const between = (since, until) =>
  format("DateTimeFormat", { dateStyle: "long", timeStyle: "short", hourCycle: "h23" }).formatRange(
    new Date(since),
    new Date(until),
  );

/** How long ago, or how soon; the date, if that is over a week. */
export function relative(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  if (Math.abs(seconds) > 7 * 86400) return day(time);
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  if (!unit) return t(seconds > 5 ? "time.soon" : "time.justNow");
  return format("RelativeTimeFormat").format(Math.round(seconds / length), unit);
}

export const corpusName = (name) => (name === "default" ? t("corpus.default") : name);
export const topicName = (label) => (hasWords(`topic.${label}`) ? t(`topic.${label}`) : label);
