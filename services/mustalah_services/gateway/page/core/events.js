// Reading server-sent events. EventSource can't send the key, so this reads the stream itself.

/** Yields what each piece of the stream brought: the `count` of its events, and the `id` to resume from, if any. */
export async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split("\n\n");
    unfinished = blocks.pop();
    const ids = blocks.map((block) => /^id: (\d+)$/m.exec(block)?.[1]);
    yield { count: blocks.filter((block) => block.includes("\ndata: ")).length, id: ids.findLast(Boolean) };
  }
}
