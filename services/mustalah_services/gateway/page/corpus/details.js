// What is written about a term: its definition, its equivalents and the rest.

import { fill, h, scriptOf } from "../core/dom.js";
import { language, t } from "../core/language.js";
import { field, iconButton, select } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { form } from "../parts/states.js";

const FOLDED = ["context", "source", "subject", "note"];
const MOST_CHARACTERS = 2000;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const TWO_LETTER_TAGS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));

/** The language tag and the text of each of an entry's equivalents. */
const pairsOf = (equivalents) =>
  Object.entries(equivalents).flatMap(([tag, texts]) => texts.map((text) => [tag, text]));

/** An entry's equivalents and definition, to read. */
export function detailLines({ equivalents, definition }) {
  const equivalent = ([tag, text]) => h("span", h("span.badge", tag), " ", h("bdi", { lang: tag }, text));
  const pairs = pairsOf(equivalents);
  return [
    pairs.length > 0 && h("p.written.equivalents", pairs.map(equivalent)),
    definition && h("p.written.hint", h("bdi", scriptOf(definition), definition)),
  ];
}

/** `show(entry)` fills in the fields that have not been changed, and `save()` sends those that have. */
export function detailsForm(glossary) {
  const fields = { definition: textField(3), equivalents: equivalentsField() };
  for (const name of FOLDED) fields[name] = textField(1);
  const unchanged = {};
  const isChanged = (name) => name in unchanged && JSON.stringify(fields[name].read()) !== unchanged[name];
  const submit = h("button.primary");
  let entry;

  function show(shown) {
    entry = shown;
    for (const name of Object.keys(fields).filter((name) => !isChanged(name))) {
      // Writing the same again would take the caret and an empty row away.
      if (JSON.stringify(entry[name]) !== unchanged[name]) fields[name].write(entry[name]);
      unchanged[name] = JSON.stringify(fields[name].read());
    }
    more.open ||= FOLDED.some((name) => entry[name]);
    submit.textContent = t(entry.status === "undecided" ? "details.saveAndApprove" : "save");
    element.hidden = false;
  }

  async function save() {
    const details = Object.fromEntries(
      Object.keys(fields)
        .filter(isChanged)
        .map((name) => [name, fields[name].read()]),
    );
    if (!Object.keys(details).length) return false;
    // A language stays unless it is sent empty.
    const removed = Object.fromEntries(Object.keys(JSON.parse(unchanged.equivalents)).map((tag) => [tag, []]));
    const equivalents = details.equivalents && { ...removed, ...details.equivalents };
    await glossary.describe(entry, { ...details, equivalents });
    for (const [name, value] of Object.entries(details)) unchanged[name] = JSON.stringify(value);
    return true;
  }

  const labelled = (name) => field(t(`details.${name}`), fields[name].element);
  const more = h("details", h("summary", t("details.more")), h("div.stack", FOLDED.map(labelled)));
  const element = form(
    "stack.term-details",
    async () => (await save()) || (entry.status === "undecided" && glossary.judge("approve", entry.text)),
    labelled("definition"),
    fields.equivalents.element,
    more,
    h("div.actions", submit),
  );
  element.hidden = true;
  return { element, show, save };
}

function textField(rows, attributes = {}) {
  const element = h("textarea", { dir: "auto", rows, maxlength: MOST_CHARACTERS, ...attributes });
  return { element, read: () => element.value.trim(), write: (text) => (element.value = text) };
}

function equivalentsField() {
  const names = new Intl.DisplayNames(language(), { type: "language", fallback: "none" });
  const isCurrent = (tag) => names.of(tag) && Intl.getCanonicalLocales(tag)[0] === tag;
  const languages = TWO_LETTER_TAGS.filter(isCurrent).map((tag) => [tag, names.of(tag)]);
  languages.sort((a, b) => a[1].localeCompare(b[1], language()));
  const rows = h("div.stack");

  function row([tag, text]) {
    const own = languages.some(([offered]) => offered === tag) ? [] : [[tag, tag]];
    const wording = textField(1, { "aria-label": t("details.equivalent") });
    wording.write(text);
    const remove = () => {
      element.remove();
      more.focus();
    };
    const element = h(
      "div.equivalent",
      select([...own, ...languages], tag, undefined, { "aria-label": t("details.language") }),
      wording.element,
      iconButton("close", t("details.remove"), remove),
    );
    return element;
  }

  function read() {
    const equivalents = {};
    for (const [tag, wording] of [...rows.children].map((one) => one.children)) {
      if (wording.value.trim()) (equivalents[tag.value] ??= []).push(wording.value.trim());
    }
    return equivalents;
  }

  function write(equivalents) {
    const pairs = pairsOf(equivalents);
    fill(rows, (pairs.length ? pairs : [["en", ""]]).map(row));
  }

  const add = () => rows.appendChild(row(["en", ""])).children[1].focus();
  const more = h("button.quiet", { type: "button", onclick: add }, icon("add"), t("details.add"));
  const label = t("details.equivalents");
  return { element: h("div.field", { role: "group", "aria-label": label }, h("span", label), rows, more), read, write };
}
