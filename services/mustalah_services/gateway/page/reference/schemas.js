// JSON Schemas as a reader wants them: a type in words, a list of fields, and an example.

import { h } from "../core/dom.js";

const LIMITS = {
  minimum: "from",
  maximum: "up to",
  exclusiveMinimum: "above",
  minLength: "length from",
  maxLength: "length up to",
};
const SAMPLES = { string: "", integer: 1, number: 1, boolean: false };
const SAMPLE_TEXT = "ارتفعت أسعار النفط في الأسواق العالمية";

const resolve = (schema, spec) => (schema.$ref ? spec.components.schemas[schema.$ref.split("/").at(-1)] : schema);
const alternatives = (schema) => schema.anyOf ?? schema.oneOf;

/** The schema without its `or null`. */
export function plain(schema, spec) {
  const first = alternatives(schema)?.find((one) => one.type !== "null");
  return first ? { ...schema, anyOf: null, oneOf: null, ...resolve(first, spec) } : resolve(schema, spec);
}

export function typeName(schema, spec) {
  const own = resolve(schema, spec);
  if (alternatives(own))
    return alternatives(own)
      .map((one) => typeName(one, spec))
      .join(" | ");
  if (own.enum) return own.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (own.prefixItems) return `[${own.prefixItems.map((one) => typeName(one, spec)).join(", ")}]`;
  if (own.type === "array") return `list of ${typeName(own.items ?? {}, spec)}`;
  if (own.additionalProperties instanceof Object) return `map of ${typeName(own.additionalProperties, spec)}`;
  if (own.format === "binary") return "file";
  return /^[A-Za-z]+$/.test(schema.$ref ? own.title : "") ? own.title : (own.format ?? own.type ?? "any");
}

export function constraints(schema, spec) {
  const own = plain(schema, spec);
  const limits = Object.entries(LIMITS).filter(([name]) => name in own);
  const stated = limits.map(([name, words]) => `${words} ${own[name].toLocaleString("en")}`);
  return [own.default != null && `default ${JSON.stringify(own.default)}`, ...stated].filter(Boolean).join(", ");
}

/** Descriptions mark code with backticks. */
export const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

/** The fields of the objects in a schema, nested. `above` are the objects being listed, in case one holds itself. */
export function fieldList(schema, spec, above = []) {
  const own = resolve(schema, spec);
  if (alternatives(own)) return alternatives(own).map((one) => fieldList(one, spec, above));
  if (own.items) return fieldList(own.items, spec, above);
  if (own.additionalProperties instanceof Object) return fieldList(own.additionalProperties, spec, above);
  if (!own.properties || above.includes(own)) return null;
  const item = ([name, field]) =>
    h(
      "li",
      signature(name, field, own.required?.includes(name), spec),
      field.description && h("p.hint", prose(field.description)),
      fieldList(field, spec, [...above, own]),
    );
  return h(
    "div.fields",
    own.description && h("p.hint", prose(own.description)),
    h("ul", Object.entries(own.properties).map(item)),
  );
}

export const signature = (name, schema, isRequired, spec) =>
  h(
    "span.signature",
    h("code", name),
    h("span.type", typeName(schema, spec)),
    isRequired && h("span.required", "required"),
    h("span.hint", constraints(schema, spec)),
  );

/** The least that fits a schema. */
export function sample(schema, spec, name = "") {
  const own = plain(schema, spec);
  if (own.examples || own.enum) return (own.examples ?? own.enum)[0];
  if (own.type === "array") return [sample(own.items ?? {}, spec)];
  if (own.type !== "object") return name === "text" ? SAMPLE_TEXT : (SAMPLES[own.type] ?? null);
  return Object.fromEntries((own.required ?? []).map((field) => [field, sample(own.properties[field], spec, field)]));
}
