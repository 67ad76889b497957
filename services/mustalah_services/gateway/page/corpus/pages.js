// Turning the pages of a long list. The page is kept in the address.

import { address, keepInAddress } from "../core/address.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";

export const ROWS = 100;

/** The place of the first row of the page that the address names. */
export const firstInAddress = () => Math.max(Number.parseInt(address().params.page) - 1 || 0, 0) * ROWS;

export const keepPageInAddress = (first) => keepInAddress({ page: first ? first / ROWS + 1 : null });

/** The start of a page, or of the last one if the list has become shorter. */
export const withinPages = (first, length) => Math.max(Math.min(first, Math.floor((length - 1) / ROWS) * ROWS), 0);

/** `toPrevious` and `toNext` are false where there is no such page. */
export function pager(toPrevious, toNext) {
  const button = (name, onclick) =>
    h("button", onclick ? { onclick, "data-focus": name } : { disabled: true }, t(name));
  return (toPrevious || toNext) && h("div.pager", button("previous", toPrevious), button("next", toNext));
}
