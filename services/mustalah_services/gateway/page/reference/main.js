// The API reference, drawn from the server's own OpenAPI description.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { brand, restoreTheme, skipLink, themeButton } from "../parts/header.js";
import { region } from "../parts/states.js";
import { operationCard } from "./operation.js";

const FIRST_GROUPS = ["analysis", "jobs", "corpora", "terms"];

function draw(spec) {
  const operations = Object.entries(spec.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );
  const place = (name) => (FIRST_GROUPS.includes(name) ? FIRST_GROUPS.indexOf(name) : FIRST_GROUPS.length);
  const groups = [...Map.groupBy(operations, ({ tags }) => tags?.[0] ?? "other")].sort(
    ([a], [b]) => place(a) - place(b),
  );
  const section = ([name, own]) =>
    h(
      "section",
      { id: name },
      h("h2", name),
      h(
        "div.card",
        own.map((operation) => operationCard(operation, spec)),
      ),
    );
  const sections = groups.map(section);
  const search = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the operations" });
  search.addEventListener("input", () => narrow(sections, search.value.trim().toLowerCase()));
  requestAnimationFrame(reveal);
  return h(
    "div.reference",
    h(
      "nav",
      { "aria-label": "Groups" },
      search,
      groups.map(([name]) => h("a", { href: `#${name}` }, name)),
    ),
    h(
      "div.stack",
      h("h1", `${spec.info.title} API ${spec.info.version}`),
      h(
        "p",
        `${spec.info.summary} Where the server has a key, send it as `,
        h("code", "Authorization: Bearer KEY"),
        ". Errors are ",
        h("code", "application/problem+json"),
        ", with a detail that names the cause. This page shows ",
        h("a", { href: "openapi.json" }, "openapi.json"),
        ".",
      ),
      sections,
    ),
  );
}

function narrow(sections, sought) {
  for (const section of sections) {
    const cards = [...section.querySelectorAll(".operation")];
    for (const card of cards) card.hidden = !card.firstChild.textContent.toLowerCase().includes(sought);
    section.hidden = cards.every((card) => card.hidden);
  }
}

/** Open the operation that the address names. */
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
  target?.scrollIntoView();
}

const main = h(
  "main",
  { tabindex: -1 },
  region(() => get("openapi.json"), draw),
);
const tools = h("div.tools", h("a.button.quiet", { href: "./" }, "Web page"), themeButton());
restoreTheme();
document.body.append(h("header.masthead", skipLink(main), brand("./"), tools), main);
addEventListener("hashchange", reveal);
