// The view and its choices live in the address, so that a link or a reload shows the same thing.

import { withQuery } from "./api.js";

export function address() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

export const addressOf = (view, params) => withQuery(`#/${view}`, params);

/** Record choices that the view has already acted on. */
export function keepInAddress(changes) {
  const { view, params } = address();
  history.replaceState(null, "", addressOf(view, { ...params, ...changes }));
}
