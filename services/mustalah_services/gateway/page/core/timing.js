// Waiting and repeating, for as long as a view is open.

export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Repeat `task`, never two at once, and not while the tab is hidden. */
export async function every(seconds, signal, task) {
  for (await sleep(seconds); !signal.aborted; await sleep(seconds)) {
    if (!document.hidden) await task();
  }
}

// After a task, the server rests this many times as long as it took, so an open page never keeps a large corpus busy.
const REST = 10;

/** A function that asks for `task` to be run. Calls that come while it runs or rests are met by one more run. */
export function paced(signal, task, longestRestSeconds = 60) {
  let [isWanted, isRunning, tookBefore] = [false, false, 0];
  const run = async () => {
    for (isRunning = true; isWanted && !signal.aborted; ) {
      const started = performance.now();
      isWanted = false;
      await task();
      // One slow answer, such as the first after an outage, says nothing about the corpus's size.
      const took = (performance.now() - started) / 1000;
      await sleep(Math.min(0.3 + Math.min(took, tookBefore) * REST, longestRestSeconds));
      tookBefore = took;
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) run();
  };
}
