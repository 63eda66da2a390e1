// The fields of a form.

import { h } from "./dom.js";
import { t } from "./language.js";
import { button } from "./parts.js";

const notes = (hint) => [hint && h("p.hint", hint), h("p.fault", { "data-own": true })];
const field = (label, control, hint, kind = "") =>
  h("div.field", { key: control.name, class: kind }, h("label", h("span.label", label), control), notes(hint));

const unfold = ({ target }) => target.closest("details")?.setAttribute("open", "");

/** A field that starts with a value cannot be sent empty, unless `blank` says which value that stands for. */
function input({ blank, ...attributes }) {
  const required = blank === undefined && (attributes.value ?? "") !== "";
  return h("input", { required, placeholder: blank, "data-blank": blank, oninvalid: unfold, ...attributes });
}

export const text = (name, label, { hint, ...more } = {}) => field(label, input({ name, type: "text", ...more }), hint);

export const whole = (name, label, { hint, ...more } = {}) =>
  field(label, input({ name, type: "number", step: 1, min: 0, ...more }), hint, "narrow");

const touched = new WeakSet();
document.addEventListener("input", ({ target }) => touched.add(target), true);

/** An `oninput` by which the field `name` follows this number, until the user sets that field themselves. */
export const leads =
  (name, follow) =>
  ({ target }) => {
    const follower = target.form.elements.namedItem(name);
    if (touched.has(follower) || target.value === "") return;
    follower[follower.type === "checkbox" ? "checked" : "value"] = follow(Number(target.value));
  };

export const prose = (name, label, { hint, value, ...more } = {}) =>
  field(label, h("textarea", { name, rows: 3, ...more }, value), hint);

export const reason = (hint = t("Everyone sees it, and the audit lists it.")) =>
  text("reason", t("Reason"), { required: true, hint });

/** `options` are pairs of a value and its words. */
export const choice = (name, label, options, { hint, value, ...more } = {}) =>
  field(
    label,
    h(
      "select",
      { name, ...more },
      options.map(([one, words]) => h("option", { value: one, key: one, selected: one === value }, words)),
    ),
    hint,
  );

export const tick = (name, label, { hint, value } = {}) =>
  h(
    "div.field.whole-row",
    { key: name },
    h("label.tick", h("input", { name, type: "checkbox", checked: !!value }), label),
    notes(hint),
  );

const group = (label, kind, items, hint, more) =>
  h("fieldset.field.whole-row", h("legend.label", label), h("div", { class: kind }, items), notes(hint), more);

export const several = (name, label, options, { hint, value = [] } = {}) =>
  group(
    label,
    "chips",
    options.map(([one, words]) =>
      h(
        "label.chip",
        h("input", { name, type: "checkbox", value: one, checked: value.includes(one), "data-several": true }),
        words,
      ),
    ),
    hint,
  );

/** `options` are a value, its words and what it means. */
export const radios = (name, options, value) =>
  options.map(([one, words, meaning]) =>
    h(
      "label.option",
      h("input", { name, type: "radio", value: one, checked: one === value }),
      h("span", h("b", words), h("small", meaning)),
    ),
  );

export const oneOf = (name, label, options, { hint, value, more } = {}) =>
  group(label, "options", radios(name, options, value), hint, more);

export const row = (...fields) => h("div.row", fields);

/** A list of like things, such as groups of zombies. `draw` makes the fields of one, given their prefix. */
export function repeated(name, label, items, draw, { add, least = 0 }) {
  const list = h("div.repeats");
  const renumber = () => {
    [...list.children].forEach((item, index) => {
      for (const control of item.querySelectorAll("[name]")) {
        control.name = control.name.replace(new RegExp(`^${name}\\.\\d+`), `${name}.${index}`);
      }
      item.lastChild.hidden = list.children.length <= least;
    });
    list.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const append = (values) => {
    const remove = () => {
      item.remove();
      more.focus();
      renumber();
    };
    const item = h(
      "div.repeat",
      row(draw(`${name}.0`, values)),
      button("×", remove, { class: "quiet", "aria-label": t("Remove") }),
    );
    list.append(item);
    renumber();
    return item;
  };
  const more = button(add, () => append({}).querySelector("[name]").focus(), { class: "small" });
  items.forEach(append);
  const onrefill = ({ detail }) => {
    list.replaceChildren();
    detail.forEach(append);
  };
  return h("fieldset.whole-row", { "data-list": name, onrefill }, h("legend.label", label), list, more);
}
