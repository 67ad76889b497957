// Waiting and repeating, for as long as a view is open.

export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Repeat `task`, never two at once, and not while the tab is hidden. */
export async function every(seconds, signal, task) {
  for (await sleep(seconds); !signal.aborted; await sleep(seconds)) {
    if (!document.hidden) await task();
  }
}
