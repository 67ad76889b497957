// Following a corpus's events through outages.

import { corpusPath, request } from "../core/api.js";
import { eventsOf } from "../core/events.js";
import { sleep } from "../core/timing.js";

const RETRY_SECONDS = 3;
// The server writes at least every 15 seconds, so a stream that is silent for this long is dead.
const SILENT_SECONDS = 50;

/** Each connection resumes where the last one ended, so `onArrived` is told of every article once. */
export async function follow(corpus, params, signal, { onArrived, onOpen = () => {}, onLost = () => {} }) {
  let { after } = params;
  while (!signal.aborted) {
    // A browser has six connections to a host for all of its tabs, so a hidden tab gives its own up.
    const ended = new AbortController();
    const connection = AbortSignal.any([signal, ended.signal]);
    document.addEventListener("visibilitychange", () => ended.abort(), { signal: connection });
    if (document.hidden) {
      await new Promise((resolve) => connection.addEventListener("abort", resolve));
      continue;
    }
    let silence;
    try {
      const options = { params: { ...params, after }, signal: connection };
      const response = await request("GET", corpusPath(corpus, "/events"), options);
      onOpen();
      for await (const { count, id } of eventsOf(response)) {
        clearTimeout(silence);
        silence = setTimeout(() => ended.abort(), SILENT_SECONDS * 1000);
        after = id ?? after;
        if (count && !signal.aborted) onArrived(count);
      }
    } catch {
      // The stream has ended one way or another, and is opened again below.
    }
    clearTimeout(silence);
    if (connection.aborted) continue;
    ended.abort();
    onLost();
    await sleep(RETRY_SECONDS);
  }
}
