// Fills a form with a stored draft, which may say less than the form asks, or more.

import { termFor } from "../games/words.js";
import { text } from "../kit/fields.js";

const leavesOf = (path, value, isSplit) =>
  isSplit(path) ? Object.entries(value ?? {}).flatMap(([name, one]) => leavesOf(`${path}.${name}`, one, isSplit)) : [[path, value]];

/** What the draft leaves out keeps the form's default. What the form lacks gets a field, so that saving keeps it. */
export function resume(form, values) {
  // A game's set-up may have alternative parts, chosen by a select with no name.
  for (const select of form.querySelectorAll("select[name='']")) {
    select.value = [...select.options].find(({ value }) => values[value]?.length)?.value ?? select.value;
    select.dispatchEvent(new Event("change"));
  }
  const lists = [...form.querySelectorAll("[data-list]")];
  for (const list of lists.filter((one) => !one.matches(":disabled"))) {
    const rows = list.dataset.list.split(".").reduce((within, part) => within?.[part], values);
    if (rows) list.dispatchEvent(new CustomEvent("refill", { detail: rows }));
  }
  const controls = [...form.querySelectorAll("[name]")];
  const under = (path) => controls.find(({ name }) => name.startsWith(`${path}.`));
  const isSplit = (path) => under(path) || lists.some((list) => list.dataset.list === path);
  for (const [path, value] of Object.entries(values).flatMap(([name, one]) => leavesOf(name, one, isSplit))) {
    if (value === null) continue;
    const own = controls.filter(({ name }) => name === path);
    for (const control of own) set(control, value);
    if (own.length) continue;
    const parts = path.split(".");
    const field = text(path, termFor(parts.pop()), { "data-json": true });
    field.querySelector("input").value = JSON.stringify(value);
    // In its row, it is renumbered and removed with that row.
    const row = under(parts.join("."))?.closest(".repeat > .row");
    if (row) row.append(field);
    else form.querySelector(":scope > .warnings").before(field);
  }
}

function set(control, value) {
  if (control.hasAttribute("data-several")) control.checked = value.includes(control.value);
  else if (control.type === "checkbox") control.checked = value;
  else control.value = control.hasAttribute("data-json") ? JSON.stringify(value) : value;
}
