// Lists that are read again while someone is reading them.

import { fill, h, heirOf } from "../core/dom.js";
import { t } from "../core/language.js";
import { region } from "./states.js";

/**
 * The first `size` items of a list, with a button for more. `load(size)` gives `{ items, total }`.
 * An item that hasn't changed keeps its element, so the reader keeps their place and what they unfolded.
 */
export function growingList(selector, step, { load, drawItem, drawTotal, drawNothing }) {
  const [total, list, more] = [h("p.hint.total"), h(selector), h("div.more")];
  const whole = h("div", total, list, more);
  let drawn = new Map();
  let size = step;

  function place(items) {
    const [before, focused] = [drawn, document.activeElement];
    drawn = new Map();
    for (const item of items) {
      const look = JSON.stringify(item);
      const old = before.get(item.id);
      drawn.set(item.id, old?.look === look ? old : { look, element: drawItem(item, !old && before.size > 0) });
    }
    for (const [id, old] of before) if (drawn.get(id) !== old) old.element.remove();
    for (const [index, { element }] of [...drawn.values()].entries()) {
      if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
    }
    if (document.activeElement !== focused) heirOf(focused, list)?.focus({ preventScroll: true });
  }

  function showMore() {
    size += step;
    element.reload();
  }

  const element = region(
    () => load(size),
    (page) => {
      place(page.items);
      if (!page.items.length) return drawNothing();
      fill(total, drawTotal(page.total));
      fill(more, page.total > size && h("button", { onclick: showMore, "data-focus": "more" }, t("more")));
      return whole;
    },
  );
  /** Make room for `count` new items, so that they push out no others, up to `most` in all. */
  element.makeRoom = (count, most) => (size = Math.max(size, Math.min(size + count, most)));
  return element;
}
