// The text in hand and the choices made about it. They last as long as the tab, through reloads.

import { inTab } from "../core/memory.js";

export const blank = () => ({ title: "", text: "" });

/** `isTyped` unless the draft is an example or a file as it came. `tags` holds the ticks and corrections. */
export const work = {
  draft: blank(),
  isTyped: false,
  isReading: false,
  top: 10,
  withCorpus: true,
  tags: {},
  ...inTab.get("analyse"),
};

let isKept = true;

export function keep(changes) {
  isKept = inTab.set("analyse", Object.assign(work, changes));
}

export const hasTypedText = () => work.isTyped && Boolean(work.draft.text.trim() || work.draft.title.trim());

// A book may not fit in the browser's storage. Signing out empties the page first, and doesn't ask.
addEventListener("beforeunload", (event) => {
  if (!isKept && hasTypedText() && document.body.hasChildNodes()) event.preventDefault();
});
