// Calls to the public API. Paths are relative, so the page also works under a proxy's prefix.

import { currentKey, keyAfterRefusal } from "../parts/key.js";

const QUESTION = /^v1\/corpora\/[^/]+\/(terms|keyphrases|trends|timeline|concordance|documents|facets|entities)$/;

/** `status` is 0 when no answer came. */
export class ApiError extends Error {
  constructor(status, detail = "") {
    super(detail);
    this.status = status;
  }
}

export const corpusPath = (name, rest = "") => `v1/corpora/${encodeURIComponent(name)}${rest}`;

export function withQuery(path, params = {}) {
  const query = String(
    new URLSearchParams(Object.entries(params).filter(([, value]) => value != null && value !== "")),
  );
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
  throw new ApiError(response.status, problem.detail);
}

function timeZone() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return timeZone === "Etc/Unknown" ? null : timeZone;
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new ApiError(0);
}

export async function request(method, path, { params, json, signal } = {}) {
  const type = json ? { "Content-Type": "application/json" } : {};
  // Days begin where the user is.
  const zone = QUESTION.test(path) ? { tz: timeZone() } : {};
  const url = withQuery(path, { ...params, ...zone });
  const send = (key) => fetch(url, { method, signal, headers: { ...type, ...key }, body: JSON.stringify(json) });
  return checked(await authorised((key) => send(key).catch(unreachable)));
}

export async function call(method, path, options) {
  const response = await request(method, path, options);
  const answer = response.status === 204 ? null : await response.json().catch(unreachable);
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
      sending.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      sending.onload = () => resolve(new Response(sending.responseText, { status: sending.status }));
      sending.onerror = sending.onabort = () => reject(new ApiError(0));
      sending.send(body);
    });
  return (await checked(await authorised(send))).json();
}

/** Save an answer as a file. A plain link would not carry the key. */
export async function download(path, params, name) {
  saveAs(await (await request("GET", path, { params })).blob(), name);
}

export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
