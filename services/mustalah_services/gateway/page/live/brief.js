// The brief of the period and the watchlist that are on the screen.

import { corpusPath, download, timeZone, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { language, t } from "../core/language.js";
import { field, select } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { currentKey } from "../parts/key.js";
import { form } from "../parts/states.js";

const LANGUAGES = [
  ["ar", "العربية"],
  ["en", "English"],
];

export function openBrief(corpus, { window, until }, watchlist) {
  const path = corpusPath(corpus, "/brief");
  const title = h("input", { dir: "auto", maxlength: 200, value: watchlist?.name });
  const lang = select(LANGUAGES, language());
  const params = (format) => ({ format, window, until, watchlist: watchlist?.id, lang: lang.value, title: title.value });
  let format;
  // The server's name has the day that heads the brief.
  const named = (given = `brief.${format}`) => `brief-${corpus}${given.slice("brief".length)}`;
  const save = () => download(path, params(format), named);
  const saveButton = (selector, own) =>
    h(selector, { onclick: () => (format = own) }, icon("download"), t(`brief.${own}`));
  // A new tab can't send the key.
  const view = () => open(withQuery(path, { ...params("html"), tz: timeZone() }), "_blank", "noopener");
  openDialog(
    "box",
    t("brief"),
    form(
      "stack",
      save,
      h("p", t(watchlist ? "brief.ofWatchlist" : "brief.about", { name: watchlist?.name })),
      field(t("brief.title"), title),
      field(t("brief.language"), lang),
      h(
        "div.actions",
        saveButton("button.primary", "docx"),
        saveButton("button", "html"),
        !currentKey() && h("button", { type: "button", onclick: view }, icon("outside"), t("brief.view")),
      ),
    ),
  );
}
