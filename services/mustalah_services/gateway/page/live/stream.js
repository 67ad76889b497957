// Following a corpus's events through outages.

import { corpusPath, request } from "../core/api.js";
import { eventsOf } from "../core/events.js";
import { sleep } from "../core/timing.js";

const RETRY_SECONDS = 3;

/** Each connection starts at the present, so `onOpen` is the time to read what was missed. */
export async function follow(corpus, params, signal, { onResult, onOpen = () => {}, onLost = () => {} }) {
  while (!signal.aborted) {
    // A browser has six connections to a host for all of its tabs, so a hidden tab gives its own up.
    const hidden = new AbortController();
    const connection = AbortSignal.any([signal, hidden.signal]);
    document.addEventListener("visibilitychange", () => hidden.abort(), { signal: connection });
    if (document.hidden) {
      await new Promise((resolve) => connection.addEventListener("abort", resolve));
      continue;
    }
    try {
      const response = await request("GET", corpusPath(corpus, "/events"), { params, signal: connection });
      onOpen();
      for await (const result of eventsOf(response)) if (!connection.aborted) onResult(result);
    } catch {
      // The stream has ended one way or another, and is opened again below.
    }
    if (connection.aborted) continue;
    hidden.abort();
    onLost();
    await sleep(RETRY_SECONDS);
  }
}
