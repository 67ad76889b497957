// One operation: what it takes, what it answers, and a form to try it.

import { h } from "../core/dom.js";
import { fieldList, prose, typeName } from "./schemas.js";
import { trialForm } from "./trial.js";

export function operationCard(operation, spec) {
  const { method, path, summary, description, operationId, requestBody, responses } = operation;
  const content = (types = {}) =>
    Object.entries(types).map(([type, { schema = {} }]) => [
      h("p.signature", h("code", type), Object.keys(schema).length > 0 && h("span.type", typeName(schema, spec))),
      fieldList(schema, spec),
    ]);
  const answer = ([status, response]) =>
    h(
      "details.answer",
      { open: status.startsWith("2") },
      h("summary", h("strong", status), " ", response.description),
      content(response.content),
    );
  const details = () => [
    description && h("p.about", prose(description)),
    trialForm(operation, spec),
    h(
      "div.stack",
      requestBody && [h("h3", "Body"), content(requestBody.content)],
      h("h3", "Answers"),
      Object.entries(responses).map(answer),
    ),
  ];
  const card = h(
    "details.operation",
    { id: operationId },
    h("summary", h(`span.method.${method.toLowerCase()}`, method), h("code", path), h("span.hint", summary)),
  );
  card.addEventListener("toggle", () => card.append(h("div.body", details())), { once: true });
  return card;
}
