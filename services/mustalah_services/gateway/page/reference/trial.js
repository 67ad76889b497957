// The form that sends an operation to this server, and shows the answer as it comes.

import { authorised, saveAs, within, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { copy } from "../parts/clipboard.js";
import { field, select } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { form } from "../parts/states.js";
import { plain, prose, sample, signature } from "./schemas.js";

const JSON_TYPE = "application/json";
const FILES_TYPE = "multipart/form-data";
// Longer than any operation can be asked to wait.
const SECONDS_WAITED = 660;
const CHARACTERS_SHOWN = 200_000;

export function trialForm({ method, path, parameters = [], requestBody }, spec) {
  const inputs = parameters.map((parameter) => [parameter, parameterInput(parameter, spec)]);
  const body = requestBody && bodyInput(requestBody.content, spec);
  const output = h("div.stack.output");
  const stop = h("button", { type: "button", hidden: true }, "Stop");
  const given = (place) =>
    Object.fromEntries(
      inputs.filter(([one, input]) => one.in === place && input.value).map(([one, input]) => [one.name, input.value]),
    );

  /** The request as the form stands. A path parameter that is still empty keeps its name. */
  function read() {
    const valueOf = (_, name) => encodeURIComponent(given("path")[name] ?? name.toUpperCase());
    const filled = path.replace(/\{(\w+)\}/g, valueOf);
    const url = new URL(withQuery(`.${filled}`, given("query")), location.href);
    const { type, content } = body?.read() ?? {};
    const headers = { ...given("header"), ...(type && type !== FILES_TYPE && { "Content-Type": type }) };
    return { filled, url, headers, content };
  }

  async function send() {
    const { filled, url, headers, content } = read();
    if (method === "DELETE" && !(await confirmed(`DELETE ${filled}`, "This acts on the server's real data.", "Delete")))
      return;
    const stopped = new AbortController();
    Object.assign(stop, { hidden: false, onclick: () => stopped.abort() });
    try {
      const ask = (key) => (signal) => fetch(url, { method, body: content, signal, headers: { ...headers, ...key } });
      const response = await authorised((key) => within(SECONDS_WAITED, stopped.signal, ask(key)));
      const text = h("pre.response", { tabindex: 0 });
      const status = h(
        `span.badge.${response.ok ? "good" : "bad"}`,
        { role: "status" },
        `${response.status} ${response.statusText}`,
      );
      fill(output, h("p", status), text);
      await showAnswer(response, text);
    } finally {
      stop.hidden = true;
    }
  }

  const parameterField = ([{ name, schema, required, description }, input]) =>
    h("label.field", signature(name, schema, required, spec), description && h("span.hint", prose(description)), input);
  const command = h("pre.command", { tabindex: 0 });
  const showCommand = () => fill(command, asCurl(method, read()));
  const onclick = () => copy(command.textContent);
  const copyButton = h("button", { type: "button", onclick }, icon("copy"), "Copy curl");
  const element = form(
    "stack.trial",
    send,
    h("h3", "Try it"),
    inputs.map(parameterField),
    body?.element,
    command,
    h("p.hint", "If the server has a key, first run ", h("code", "export MUSTALAH_API_KEY=your-key")),
    h("div.actions", h("button.primary", "Send"), copyButton, stop),
    output,
  );
  for (const name of ["input", "change"]) element.addEventListener(name, showCommand);
  showCommand();
  return element;
}

function parameterInput({ name, required, schema }, spec) {
  const own = plain(schema, spec);
  const values = own.enum ?? (own.type === "boolean" ? [true, false] : null);
  if (values)
    return select([["", ""], ...values.map((value) => [String(value), String(value)])], "", undefined, {
      name,
      required,
    });
  return h("input", { name, required, dir: "auto", value: required ? own.examples?.[0] : null });
}

function bodyInput(content, spec) {
  const types = Object.keys(content);
  const text = h("textarea", { rows: 7, spellcheck: "false", "aria-label": "Body" });
  const files = h("input", { type: "file", multiple: true, "aria-label": "Files" });
  const choose = (type) => {
    [text.hidden, files.hidden] = [type === FILES_TYPE, type !== FILES_TYPE];
    files.required = type === FILES_TYPE;
    const example = sample(content[type].schema ?? {}, spec);
    text.value = type === JSON_TYPE ? JSON.stringify(example, null, 2) : text.hidden ? "" : example;
  };
  const picker = select(
    types.map((type) => [type, type]),
    types[0],
    choose,
  );
  choose(types[0]);

  function read() {
    const type = picker.value;
    if (type !== FILES_TYPE) return { type, content: text.value };
    const parts = new FormData();
    const chosen = files.files.length ? files.files : [new File([], "FILE")];
    for (const file of chosen) parts.append(Object.keys(content[type].schema.properties)[0], file);
    return { type, content: parts };
  }

  return { element: [field("Content-Type", picker), text, files], read };
}

async function showAnswer(response, element) {
  const type = response.headers.get("content-type") ?? "";
  if (response.status === 204 || response.status === 304) return;
  if (type.includes("octet-stream")) {
    const name = /filename="(.+?)"/.exec(response.headers.get("content-disposition"))?.[1] ?? "answer";
    saveAs(await response.blob(), name);
    return fill(element, `Saved as ${name}`);
  }
  if (/^application\/(problem\+)?json$/.test(type)) {
    const text = JSON.stringify(await response.json(), null, 2);
    return fill(element, text.slice(0, CHARACTERS_SHOWN), text.length > CHARACTERS_SHOWN && "\n…");
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let room = CHARACTERS_SHOWN; room > 0;) {
    const { done, value } = await reader.read();
    if (done) return;
    element.append(value.slice(0, room));
    room -= value.length;
  }
  element.append("\n…");
  await reader.cancel();
}

function asCurl(method, { url, headers, content }) {
  const quote = (text) => `'${String(text).replaceAll("'", "'\\''")}'`;
  // A server with no key ignores the header.
  const words = [`curl -X ${method} ${quote(url)}`, '-H "Authorization: Bearer $MUSTALAH_API_KEY"'];
  words.push(...Object.entries(headers).map(([name, value]) => `-H ${quote(`${name}: ${value}`)}`));
  if (content instanceof FormData)
    words.push(...[...content].map(([name, file]) => `-F ${quote(`${name}=@${JSON.stringify(file.name)}`)}`));
  else if (content) words.push(`--data-raw ${quote(content)}`);
  return words.join(" \\\n  ");
}
