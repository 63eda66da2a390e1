// The horde library: what carrying a thing does, and using a remedy.

import { ask } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { choice, row, text, tick, whole } from "../../kit/fields.js";
import { number, t } from "../../kit/language.js";
import { button, card, named, offer } from "../../kit/parts.js";

const entries = (session) => session.library.items ?? [];

const folded = (name) => name.replaceAll("_", " ").replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** The entries for what a sheet holds. A fight keeps those that it began with. */
export function carried(session, sheet) {
  const held = Object.keys(sheet.items ?? {}).filter((name) => sheet.items[name] > 0);
  if (!held.length) return [];
  const kept = session.fights.find(({ number }) => number === sheet.fight);
  const known = kept ? (kept.library?.items ?? []) : entries(session);
  return known.filter(({ name }) => held.some((one) => folded(one) === folded(name)));
}

const effects = (entry) =>
  [
    entry.attack > 0 && `${t("Attack")} +${number(entry.attack)}`,
    entry.targets > 1 && `${t("Enemies reached")} ${number(entry.targets)}`,
    entry.ammunition && t("Spends: {ammunition}", entry),
    entry.armour > 0 && `${t("Armour")} +${number(entry.armour)}`,
    entry.cures && t("Cures an infection"),
    entry.buys_hours > 0 && `${t("Hours more to live")} ${number(entry.buys_hours)}`,
  ]
    .filter(Boolean)
    .join(" · ");

export const effectLines = (session, sheet) =>
  carried(session, sheet).map(
    (entry) => effects(entry) && h("p.muted", { key: entry.name }, named(entry.name), " · ", named(effects(entry))),
  );

function define(session, name) {
  const now = () => {
    const { custom: _, ...entry } = entries(session).find((one) => one.name === name) ?? {};
    return entry;
  };
  const fields = (entry = now()) => [
    !name && text("name", t("Name"), { required: true, maxlength: 100, hint: t("As it is written on the sheets.") }),
    row(
      whole("attack", t("Adds to attack"), { value: entry.attack, blank: 0 }),
      whole("targets", t("Enemies reached"), { value: entry.targets, blank: 1, min: 1 }),
      whole("armour", t("Adds to armour"), { value: entry.armour, blank: 0 }),
    ),
    text("ammunition", t("Ammunition, if any"), {
      value: entry.ammunition,
      blank: "",
      maxlength: 100,
      hint: t("One is spent in each round. A grenade names itself."),
    }),
    row(whole("buys_hours", t("Hours more to live"), { value: entry.buys_hours, blank: 0 })),
    tick("cures", t("Cures an infection"), { value: entry.cures }),
  ];
  const write = session.writerOn(now);
  ask(name ?? t("Add an item"), () => fields(), {
    submit: t("Save"),
    edits: Boolean(name),
    // The API replaces a whole entry.
    send: (values) => {
      const entry = { ...now(), ...values };
      return write("library/items", { ...entry, ammunition: entry.ammunition || null });
    },
  });
}

const advice = () => t("Weapons, armour and remedies count once they are entered here.");

/** There is no tab until there is something in it. */
export const tabs = (session) =>
  session.moderates && session.campaign.version > 1 && (location.hash === "#library" || entries(session).length > 0)
    ? [["library", t("Library"), library]]
    : [];

export const settingsOffer = (session) =>
  entries(session).length === 0 && offer("library", advice(), h("a.button.small", { href: "#library" }, t("Library")));

function library(session) {
  const line = (entry) =>
    h(
      "p",
      { key: entry.name },
      button(named(entry.name), () => define(session, entry.name), { class: "link" }),
      " ",
      h("span.muted", named(effects(entry))),
    );
  return card(
    "library",
    t("Library"),
    button(t("Add an item"), () => define(session)),
    entries(session).length ? entries(session).map(line) : h("p.muted", advice()),
  );
}

export function remedyButton(session, sheet) {
  const isFree = ({ fight, status, group }) => !fight && group === sheet.group && ["able", "down"].includes(status);
  const remedies = isFree(sheet) ? carried(session, sheet).filter((one) => one.cures || one.buys_hours) : [];
  const near = sheet.status === "able" ? session.characters.filter(isFree) : [sheet];
  const fields = () => [
    choice(
      "item",
      t("Item"),
      remedies.map(({ name }) => [name, name]),
      { hint: t("It is spent even if there is no infection, so its use gives no secret away.") },
    ),
    choice(
      "target",
      t("On whom"),
      near.map(({ id, name }) => [id, name]),
      { value: sheet.id },
    ),
  ];
  const send = (values) => session.write(`characters/${sheet.id}/use`, values);
  return (
    remedies.length > 0 &&
    session.actsFor(sheet.id) &&
    button(t("Use an item"), () => ask(t("Use an item"), fields(), { submit: t("Use an item"), send }))
  );
}
