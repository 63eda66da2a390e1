// What a character has in the campaign's own fields, and the form that fills them in.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { prose, row, text, whole } from "../kit/fields.js";
import { number, t } from "../kit/language.js";
import { button, facts, named } from "../kit/parts.js";

const LOWEST = -1_000_000_000;

export const fieldsOf = ({ fields = [] }) => fields.filter(({ removed }) => !removed);

const amount = (field, value) =>
  h(
    "span",
    number(value.number),
    field.kind === "counter" && h("small", ` / ${number(value.maximum ?? field.maximum)}`),
  );

/** Blank fields are left out. */
export function ownValues(fields, { fields: values = {} }) {
  const filled = fields.filter(({ id }) => values[id]);
  const [texts, amounts] = [true, false].map((wanted) => filled.filter(({ kind }) => (kind === "text") === wanted));
  return [
    amounts.length > 0 && facts(amounts.map((field) => [named(field.name), amount(field, values[field.id])])),
    texts.map(({ id, name }) => h("p.own-text", h("span.muted", named(name)), " ", named(values[id].text))),
  ];
}

/** With `maxima`, each counter's maximum can be changed too. */
export function valueFields(fields, values = {}, maxima = false) {
  const control = ({ id, name, kind, maximum }) => {
    const [at, now] = [`values.${id}`, values[id] ?? {}];
    if (kind === "text") return prose(`${at}.text`, named(name), { value: now.text, rows: 2 });
    const [optional, most] = [{ value: now.number, required: false }, now.maximum ?? maximum];
    if (kind === "number") return whole(`${at}.number`, named(name), { ...optional, min: LOWEST });
    return [
      whole(`${at}.number`, named(maxima ? name : `${name} (0–${number(most)})`), { ...optional, max: !maxima && most }),
      maxima && whole(`${at}.maximum`, named(t("{name}, at most", { name })), { value: most }),
    ];
  };
  const amounts = fields.filter(({ kind }) => kind !== "text");
  return [amounts.length > 0 && row(amounts.map(control)), fields.filter(({ kind }) => kind === "text").map(control)];
}

function fillIn(session, id, fields) {
  const now = () => session.sheet(id).fields;
  const write = session.writerOn(now);
  const flagged = session.moderates && fields.some(({ kind }) => kind !== "text");
  const draw = () => [
    valueFields(fields, now(), session.moderates),
    flagged && text("reason", t("Reason"), { hint: t("The audit lists your change to a number as a ruling.") }),
    h("p.hint", t("Everyone sees what you write here, and it stays in the log.")),
  ];
  const send = (changes, { values = {}, reason }) => {
    const filled = (key) => (values[key]?.text || values[key]?.number !== undefined ? values[key] : {});
    const changed = Object.fromEntries(Object.keys(changes.values).map((key) => [key, filled(key)]));
    return write(`characters/${id}/fields`, { values: changed, ...(reason && { reason }) });
  };
  ask(t("Fill in"), draw, { submit: t("Save"), edits: true, send });
}

export function fillInButton(session, sheet, acts) {
  const fields = fieldsOf(session.campaign).filter(({ player_may }) => session.moderates || (acts && player_may));
  return fields.length > 0 && button(t("Fill in"), () => fillIn(session, sheet.id, fields));
}
