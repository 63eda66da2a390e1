// Form fields and shown values, made from the fields of a schema.

import { h } from "../../kit/dom.js";
import { choice, prose, repeated, row, several, text, tick, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { facts, named } from "../../kit/parts.js";
import { inWriting, spaced, termFor } from "../words.js";

const PLAIN_FORMS = ["int", "bool", "str", "choice", "character"];

export const isPlain = ({ form }) => PLAIN_FORMS.includes(form);
export const without = (fields, ...names) => fields.filter(({ name }) => !names.includes(name));

/** A schema without what later versions of the rules added. */
export function asOf(version, part) {
  if (Array.isArray(part)) return part.filter((one) => !(one?.since > version)).map((one) => asOf(version, one));
  if (part?.constructor !== Object) return part;
  const kept = Object.entries(part).filter(([, one]) => !(one?.since > version));
  return Object.fromEntries(kept.map(([name, one]) => [name, asOf(version, one)]));
}

/** `characters` are pairs of an id and a name. `values` are what the fields start with, and `at` is their prefix. */
export function fieldsFor(fields, { at = "", values, characters = [], optional = false } = {}) {
  const control = (field) =>
    controlFor({ ...field, required: field.required && !optional }, at + field.name, values?.[field.name], characters);
  const narrow = fields.filter(({ form }) => form === "int");
  return [narrow.length > 0 && row(narrow.map(control)), fields.filter((one) => !narrow.includes(one)).map(control)];
}

const optionsOf = ({ form, choices }, characters) =>
  form === "character" ? characters : choices?.map(({ name }) => [name, spaced(name)]);

function controlFor(field, name, given, characters) {
  const { form, required, item, low, high } = field;
  const [label, value] = [termFor(field.name), given ?? field.default];
  const options = optionsOf(item ?? field, characters);
  if (form === "int") return whole(name, label, { value, required, min: low ?? null, max: high });
  if (form === "bool") return tick(name, label, { value });
  if (form === "str") return (field.lines ? prose : text)(name, label, { value, required });
  if (options && item) return several(name, label, options, { value: value ?? [] });
  if (options) return choice(name, label, required || value ? options : [["", "–"], ...options], { value });
  if (field.fields) {
    const inner = { at: `${name}.`, values: value, characters, optional: !required || form === "some" };
    return h("fieldset.whole-row", h("legend.label", label), fieldsFor(field.fields, inner));
  }
  if (item?.fields?.every(isPlain)) {
    const entry = (at, values) => item.fields.map((one) => controlFor(one, `${at}.${one.name}`, values[one.name], characters));
    return repeated(name, label, value ?? (required ? [{}] : []), entry, { add: t("Add"), least: low ?? 0 });
  }
  return text(name, label, { value: JSON.stringify(value), required, placeholder: "JSON", "data-json": true });
}

export function factsFor(values, names) {
  const pairs = names.map((name) => [termFor(name), named(inWriting(values[name]))]);
  return pairs.length > 0 && facts(pairs);
}
