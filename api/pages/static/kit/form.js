// A form whose fields are named as the API names them, so that a refusal finds the field at fault.

import { h, show } from "./dom.js";
import { explain } from "./notices.js";

export function form(key, fields, { submit, send, others, danger, onchange, inline }) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const element = event.currentTarget;
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    unmark(element);
    try {
      await send(valuesOf(element));
      element.reset();
    } catch (refusal) {
      mark(element, refusal);
    } finally {
      element.removeAttribute("aria-busy");
    }
  };
  const oninput = onchange && ((event) => onchange(event.currentTarget, event.target));
  const element = h(
    "form.form",
    { key, class: inline && "inline", onsubmit, oninput, autocomplete: "off" },
    fields,
    h(
      "div.actions",
      h("button", { type: "submit", class: danger ? "danger" : inline ? "" : "primary" }, submit),
      others,
    ),
    h("div.refusal", { role: "alert", "data-own": true }),
  );
  element.querySelectorAll(".field").forEach((field, index) => {
    const control = field.querySelector("[name]");
    const notes = [...field.querySelectorAll(":scope > .hint, :scope > .fault")];
    for (const note of notes) note.id = `${key}-${note.className}-${index}`.replaceAll(" ", "-");
    control?.setAttribute("aria-describedby", notes.map((note) => note.id).join(" "));
  });
  return element;
}

/** `zombies.0.count` becomes {zombies: [{count}]}. What is left empty is left out. */
export function valuesOf(element) {
  const values = {};
  for (const control of element.querySelectorAll("[name]:not(:disabled, [name=''])")) {
    const path = control.name.split(".");
    const last = path.pop();
    const within = () => path.reduce((at, part, i) => (at[part] ??= /^\d+$/.test(path[i + 1]) ? [] : {}), values);
    if (control.hasAttribute("data-several")) {
      const chosen = (within()[last] ??= []);
      if (control.checked) chosen.push(control.value);
    } else if (control.type === "checkbox") within()[last] = control.checked;
    else if (control.type === "file") within()[last] = control.files[0];
    else if (control.value !== "" && (control.type !== "radio" || control.checked)) {
      within()[last] =
        control.type === "number" || control.hasAttribute("data-number") ? Number(control.value) : control.value;
    }
  }
  return values;
}

function unmark(element) {
  for (const slot of element.querySelectorAll(".fault, .refusal")) slot.replaceChildren();
  for (const control of element.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

function mark(element, refusal) {
  show(element.querySelector(".refusal"), h("div.note.bad", explain(refusal)));
  const controls = [...element.querySelectorAll("[name]")];
  for (const [path, causes] of Object.entries(refusal.fields ?? {}).reverse()) {
    const control =
      controls.find(({ name }) => name === path) ??
      controls.find(({ name }) => name.startsWith(`${path}.`) || path.startsWith(`${name}.`));
    if (!control) continue;
    control.setAttribute("aria-invalid", "true");
    control
      .closest(".field")
      ?.querySelector(".fault")
      .replaceChildren(h("span", { lang: "en" }, causes.join(" ")));
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  }
}
