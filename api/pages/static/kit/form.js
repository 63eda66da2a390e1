// A form whose fields are named as the API names them, so that a refusal finds the field at fault.

import { changesOf, merged } from "./changes.js";
import { h, show } from "./dom.js";
import { t } from "./language.js";
import { explain } from "./notices.js";
import { fillIn, inWords, valuesOf, whatMoved } from "./values.js";

const SETTLE = 150;

/**
 * `send` is given the values. A form that `edits` something gives it only those that its user changed, and then all.
 * A dialog that edits has a function for `fields`: after a stale refusal it draws them anew, with the user's changes.
 * `watch` gives further pairs of a label and words, which are shown then if they have moved.
 * `warn` is given the same as `send`, and resolves to `{warnings, refusal}`. No warning is passed unseen.
 */
export function form(key, fields, { submit, send, others, danger, onchange, inline, edits, watch, warn }) {
  const redraws = typeof fields === "function";
  const look = (within) => ({ values: valuesOf(within), words: [...(watch?.() ?? []), ...inWords(within)] });
  const given = (element) => {
    const values = valuesOf(element);
    return [edits ? changesOf(drawn.values, values) : values, values];
  };
  const catchUp = (element) => {
    const [before, typed] = [drawn, valuesOf(element)];
    if (redraws) {
      while (!element.firstChild.matches(".warnings")) element.firstChild.remove();
      element.prepend(...h("div", null, fields()).childNodes);
      drawn = look(element);
      fillIn(element, merged(before.values, typed, drawn.values));
      describe(key, element);
    } else drawn = { ...drawn, words: [...drawn.words, ...(watch?.() ?? [])] };
    return whatMoved(before.words, drawn.words);
  };
  let [timer, reviews] = [null, 0];
  /** Resolves to whether it has shown a warning that was not there before. */
  const review = async (element) => {
    clearTimeout(timer);
    const [mine, slot] = [++reviews, element.querySelector(".warnings")];
    const { warnings, refusal } = await warn(...given(element));
    const shown = [...slot.querySelectorAll(".warn")].map((note) => note.textContent);
    if (mine === reviews)
      show(
        slot,
        warnings.map((words) => h("div.note.warn", h("bdi", words))),
        refusal && !element.querySelector(".refusal .note") && h("div.note.bad", h("p", refusal)),
      );
    return warnings.some((words) => !shown.includes(words));
  };
  const reviewSoon = (element) => {
    clearTimeout(timer);
    // A failure is told when the form is sent, which asks again.
    if (warn) timer = setTimeout(() => element.isConnected && review(element).catch(explain), SETTLE);
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    const element = event.currentTarget;
    if (element.hasAttribute("aria-busy")) return;
    unmark(element);
    const [changes, values] = given(element);
    if (edits && Object.keys(changes).every((name) => name === "reason")) {
      show(element.querySelector(".refusal"), h("div.note.warn", t("You have changed nothing.")));
      return bringIntoSight(element.querySelector(".refusal"));
    }
    element.setAttribute("aria-busy", "true");
    try {
      if (warn && (await review(element))) return bringIntoSight(element.querySelector(".warnings"));
      await send(changes, values);
      element.reset();
    } catch (refusal) {
      element.querySelector(".warnings .bad")?.remove();
      mark(element, refusal, refusal.code === "stale" ? catchUp(element) : []);
    } finally {
      element.removeAttribute("aria-busy");
    }
  };
  const oninput = ({ currentTarget, target }) => {
    onchange?.(currentTarget, target);
    reviewSoon(currentTarget);
  };
  const onreview = ({ currentTarget }) => reviewSoon(currentTarget);
  const element = h(
    "form.form",
    { key, class: inline && "inline", onsubmit, oninput, onreview, autocomplete: "off" },
    redraws ? fields() : fields,
    h("div.warnings", { role: "status", "data-own": true }),
    h(
      "div.actions",
      h("button", { type: "submit", class: danger ? "danger" : inline ? "" : "primary" }, submit),
      others,
    ),
    h("div.refusal", { role: "alert", "data-own": true }),
  );
  let drawn = look(element);
  describe(key, element);
  reviewSoon(element);
  return element;
}

/** Has the open dialogs work out their warnings again. */
export function reviewDialogs() {
  for (const element of document.querySelectorAll("dialog form")) element.dispatchEvent(new Event("review"));
}

/** A long dialog can be sent from anywhere in it, and answers at its foot. */
const bringIntoSight = (slot) => slot.scrollIntoView({ block: "nearest" });

function describe(key, element) {
  element.querySelectorAll(".field").forEach((field, index) => {
    const control = field.querySelector("[name]");
    const notes = [...field.querySelectorAll(":scope > .hint, :scope > .fault")];
    for (const note of notes) note.id = `${key}-${note.className}-${index}`.replaceAll(" ", "-");
    control?.setAttribute("aria-describedby", notes.map((note) => note.id).join(" "));
  });
}

function unmark(element) {
  for (const slot of element.querySelectorAll(".fault, .refusal")) slot.replaceChildren();
  for (const control of element.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

function mark(element, refusal, moved) {
  const slot = element.querySelector(".refusal");
  show(slot, h("div.note.bad", explain(refusal), moved.length > 0 && h("ul.moved", moved)));
  if (moved.length || element.closest("dialog")) bringIntoSight(slot);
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
      .replaceChildren(causes.join(" "));
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  }
}
