// The text in hand and the choices made about it. They last as long as the tab, through reloads.

import { inTab } from "../core/memory.js";

export const blank = () => ({ title: "", text: "" });

/**
 * `isTyped` unless the draft is an example or a file as it came. `tags` holds the ticks and corrections.
 * `found` is what the last files held. The draft is at `position` there, and the others' tags wait in `shelved`.
 */
export const work = {
  draft: blank(),
  isTyped: false,
  isReading: false,
  top: 10,
  withCorpus: true,
  tags: {},
  position: 0,
  shelved: {},
  ...inTab.get("analyse"),
  found: inTab.get("found"),
};

let isKept = true;

export function keep(changes) {
  const before = work.found;
  const { found, ...rest } = Object.assign(work, changes);
  // The files are too large to write at each keystroke, and give up their room to the text.
  if (found !== before) inTab.set("found", found);
  isKept = inTab.set("analyse", rest) || (inTab.set("found", null) && inTab.set("analyse", rest));
}

export const hasTypedText = () => work.isTyped && Boolean(work.draft.text.trim() || work.draft.title.trim());

export const hasChoices = () =>
  [work.tags, ...Object.values(work.shelved)].some((tags) => Object.keys(tags).length > 0);

// A book may not fit in the browser's storage. Signing out empties the page first, and doesn't ask.
addEventListener("beforeunload", (event) => {
  if (!isKept && hasTypedText() && document.body.hasChildNodes()) event.preventDefault();
});
