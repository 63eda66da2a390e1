// Defining the campaign's own fields.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { oneOf, row, text, tick, whole } from "../kit/fields.js";
import { number, t } from "../kit/language.js";
import { badge, button, card, deed, named, offer } from "../kit/parts.js";

const playerMay = (value) => tick("player_may", t("Players may change it for their own characters"), { value });

export const kindOf = ({ kind, maximum }) =>
  kind === "counter"
    ? t("Counter up to {most}", { most: number(maximum) })
    : { number: t("Number"), text: t("Text") }[kind];

function define(session) {
  const maximum = h("div", { hidden: true }, row(whole("maximum", t("Maximum"), { disabled: true, required: true })));
  const kinds = [
    ["number", t("Number"), t("Such as experience, or a skill to roll against.")],
    ["counter", t("Number with a maximum"), t("From 0 to a maximum, such as luck or hunger.")],
    ["text", t("Text"), t("Such as a profession. Everyone can read it.")],
  ];
  const fields = [
    text("name", t("Name"), { required: true }),
    oneOf("kind", t("What it holds"), kinds, { value: "number" }),
    maximum,
    playerMay(false),
  ];
  ask(t("Add a field to the sheets"), fields, {
    submit: t("Add"),
    onchange: ({ elements }) => {
      maximum.hidden = elements.maximum.disabled = elements.kind.value !== "counter";
    },
    send: (values) => session.write("fields", values),
  });
}

function change(session, id) {
  const now = () => session.campaign.fields.find((one) => one.id === id);
  const write = session.writerOn(now);
  const fields = () => [
    row(
      text("name", t("Name"), { value: now().name }),
      now().kind === "counter" && whole("maximum", t("Maximum"), { value: now().maximum }),
    ),
    playerMay(now().player_may),
  ];
  ask(t("Change a field"), fields, { submit: t("Save"), edits: true, send: (changes) => write(`fields/${id}`, changes) });
}

const addButton = (session) => button(t("Add a field to the sheets"), () => define(session), { class: "small" });

/** Until there is a field, this is all that shows of them. */
export const firstFieldOffer = (session) =>
  !session.campaign.fields && offer("fields", t("Sheets can hold more, such as a profession or experience."), addButton(session));

export function fieldsCard(session) {
  const small = { class: "small" };
  const entry = (field) =>
    h(
      "li.entry",
      { key: field.id, class: field.removed && "undone" },
      h(
        "p",
        h("b", named(field.name)),
        " ",
        h("span.muted", kindOf(field)),
        " ",
        field.player_may && badge(t("Players may change it")),
      ),
      h(
        "div.actions",
        button(t("Change"), () => change(session, field.id), small),
        deed(
          field.removed ? t("Bring back") : t("Remove"),
          () => session.write(`fields/${field.id}`, { removed: !field.removed }),
          small,
        ),
      ),
    );
  const { fields } = session.campaign;
  return fields && card("own-fields", t("Fields of your own"), addButton(session), h("ul.entries", fields.map(entry)));
}
