// Reads a form's controls into the API's values, writes values back, and says them in words.

import { h } from "./dom.js";

const CONTROLS = "[name]:not(:disabled, [name=''])";

/** `groups.0.count` becomes {groups: [{count}]}. An empty field is left out, unless it has a `blank`. */
export function valuesOf(element) {
  const values = {};
  const place = (name) => {
    const path = name.split(".");
    const last = path.pop();
    return [path.reduce((at, part, i) => (at[part] ??= /^\d+$/.test(path[i + 1]) ? [] : {}), values), last];
  };
  const put = (name, value) => {
    const [within, last] = place(name);
    within[last] = value;
  };
  for (const list of element.querySelectorAll("[data-list]:not(:disabled)")) put(list.dataset.list, []);
  for (const control of element.querySelectorAll(CONTROLS)) {
    const typed = control.value === "" ? control.dataset.blank : control.value;
    if (control.hasAttribute("data-several")) {
      const [within, last] = place(control.name);
      within[last] = [...(within[last] ?? []), ...(control.checked ? [typed] : [])];
    } else if (control.type === "checkbox") put(control.name, control.checked);
    else if (control.type === "file") put(control.name, control.files[0]);
    else if (typed !== undefined && control.hasAttribute("data-json")) put(control.name, parsed(typed));
    else if (typed !== undefined && (control.type !== "radio" || control.checked))
      put(control.name, control.type === "number" || control.hasAttribute("data-number") ? Number(typed) : typed);
  }
  return values;
}

/** What is no JSON is sent as it is, so that the server's refusal names the field. */
function parsed(typed) {
  try {
    return JSON.parse(typed);
  } catch {
    return typed;
  }
}

export function fillIn(element, values) {
  const at = (name) => name.split(".").reduce((within, part) => within?.[part], values);
  for (const list of element.querySelectorAll("[data-list]"))
    list.dispatchEvent(new CustomEvent("refill", { detail: at(list.dataset.list) ?? [] }));
  for (const control of element.querySelectorAll(CONTROLS)) {
    const value = at(control.name);
    if (control.hasAttribute("data-several")) control.checked = !!value?.includes(control.value);
    else if (control.type === "checkbox") control.checked = !!value;
    else if (control.type === "radio") control.checked = value === control.value;
    else control.value = (control.hasAttribute("data-json") ? JSON.stringify(value) : value) ?? "";
  }
}

/** Pairs of each field's label and what it shows. A list counts as one field. */
export function inWords(element) {
  const said = (control) => {
    if (control.options) return control.selectedOptions[0]?.text;
    if (control.type === "radio" || control.hasAttribute("data-several"))
      return control.checked && control.closest("label").textContent;
    return control.type === "checkbox" ? control.checked && "✓" : control.value;
  };
  const all = (within, between) => [...within.querySelectorAll(CONTROLS)].map(said).filter(Boolean).join(between);
  return [...element.querySelectorAll("[data-list], .field:not([data-list] *)")].map((field) => [
    field.querySelector(".label, .tick").textContent,
    field.dataset.list ? [...field.querySelectorAll(".repeat")].map((one) => all(one, " ")).join(", ") : all(field, ", "),
  ]);
}

/** One line for each label that has other words `after` than `before`. */
export function whatMoved(before, after) {
  const [was, is] = [new Map(before), new Map(after)];
  return [...new Set([...was.keys(), ...is.keys()])]
    .filter((label) => (was.get(label) || "") !== (is.get(label) || ""))
    .map((label) =>
      h("li", h("b", h("bdi", label)), " ", h("bdi", was.get(label) || "–"), " → ", h("bdi", is.get(label) || "–")),
    );
}
