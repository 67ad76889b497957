// Calls to the public API. Paths are relative, so the page also works under a proxy's prefix.

import { currentKey, keyAfterRefusal } from "../parts/key.js";

const QUESTION =
  /^v1\/corpora\/[^/]+\/(terms|glossary\/term|keyphrases|trends|timeline|concordance|documents|facets|brief|(entities|stories)(\/.+)?)$/;

// How long an answer may take to come. Files are made, and read, before their answers begin.
const SECONDS = { reading: 30, changing: 120, files: 300 };
// For a proxy's own refusals, which have no `code`.
const CODES = { 401: "unauthorized", 413: "too_large", 502: "unreachable", 503: "unavailable", 504: "no_answer" };

/** A problem of the API. `status` is 0 when no answer came. */
export class ApiError extends Error {
  constructor(status, { code = CODES[status], detail = "", facts = {} }) {
    super(detail);
    Object.assign(this, { status, code, facts });
  }
}

export const corpusPath = (name, rest = "") => `v1/corpora/${encodeURIComponent(name)}${rest}`;

export function withQuery(path, params = {}) {
  const pairs = Object.entries(params).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")));
  return query ? `${path}?${query}` : path;
}

/** Send with the key, and again with a new one for as long as the user offers one. */
export async function authorised(send) {
  for (;;) {
    const key = currentKey();
    const response = await send(key ? { Authorization: `Bearer ${key}` } : {});
    if (response.status !== 401 || !(await keyAfterRefusal(key))) return response;
  }
}

async function checked(response) {
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem);
}

export function timeZone() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return timeZone === "Etc/Unknown" ? null : timeZone;
}

function unanswered(error) {
  if (error.name === "AbortError") throw error;
  throw new ApiError(0, { code: error.name === "TimeoutError" ? "no_answer" : "unreachable" });
}

/** Run `task` with a signal that follows `signal`, and also aborts if the task takes longer than `seconds`. */
export async function within(seconds, signal, task) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new DOMException("no answer", "TimeoutError")), seconds * 1000);
  try {
    return await task(AbortSignal.any([late.signal, signal].filter(Boolean)));
  } catch (error) {
    return unanswered(late.signal.reason ?? error);
  } finally {
    clearTimeout(timer);
  }
}

/** The time limit covers the whole answer if it is JSON, and otherwise, as for a stream, its start. */
export async function request(method, path, { params, json, signal, seconds } = {}) {
  const type = json ? { "Content-Type": "application/json" } : {};
  // Days begin where the user is.
  const zone = QUESTION.test(path) ? { tz: timeZone() } : {};
  const url = withQuery(path, { ...params, ...zone });
  const send = (key) =>
    within(seconds ?? (method === "GET" ? SECONDS.reading : SECONDS.changing), signal, async (signal) => {
      const response = await fetch(url, { method, signal, headers: { ...type, ...key }, body: JSON.stringify(json) });
      const isJson = response.status !== 204 && /[/+]json\b/.test(response.headers.get("content-type"));
      return isJson ? new Response(await response.blob(), response) : response;
    });
  return checked(await authorised(send));
}

export async function call(method, path, options) {
  const response = await request(method, path, options);
  const answer = response.status === 204 ? null : await response.json().catch(unanswered);
  if (answer?.partial) dispatchEvent(new Event("partial"));
  return answer;
}

export const get = (path, params, signal) => call("GET", path, { params, signal });

/** Every item of a list, over all of its pages. */
export async function getAll(path, params, signal) {
  const items = [];
  let cursor = null;
  do {
    const page = await get(path, { ...params, cursor }, signal);
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/** Post files. Unlike fetch, XMLHttpRequest tells how much has been sent. */
export async function upload(path, files, onProgress = () => {}) {
  const body = new FormData();
  for (const file of files) body.append("files", file);
  const send = (headers) =>
    new Promise((resolve, reject) => {
      const sending = new XMLHttpRequest();
      sending.open("POST", path);
      for (const header of Object.entries(headers)) sending.setRequestHeader(...header);
      // A large upload may take any time, as long as it moves.
      let timer;
      const wait = (seconds) => {
        clearTimeout(timer);
        timer = setTimeout(() => sending.abort(), seconds * 1000);
      };
      sending.upload.onprogress = ({ loaded, total }) => {
        wait(loaded < total ? SECONDS.changing : SECONDS.files);
        onProgress(loaded / total);
      };
      sending.onload = () => resolve(new Response(sending.responseText, { status: sending.status }));
      sending.onerror = () => reject(new ApiError(0, { code: "unreachable" }));
      sending.onabort = () => reject(new ApiError(0, { code: "no_answer" }));
      sending.onloadend = () => clearTimeout(timer);
      wait(SECONDS.changing);
      sending.send(body);
    });
  return (await checked(await authorised(send))).json();
}

/** Save an answer as a file. A plain link would not carry the key. `name` may be a function of the server's own. */
export async function download(path, params, name) {
  const response = await request("GET", path, { params, seconds: SECONDS.files });
  const given = /filename="(.*)"/.exec(response.headers.get("content-disposition"))?.[1];
  saveAs(await response.blob(), typeof name === "function" ? name(given) : name);
}

export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
