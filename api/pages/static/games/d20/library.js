// The d20 library: the rules' weapons, items and enemies, and the campaign's own.

import { ask } from "../../kit/dialog.js";
import { row, text, tick, whole } from "../../kit/fields.js";
import { number, t } from "../../kit/language.js";
import { button, card, grid, named } from "../../kit/parts.js";
import { fillIn } from "../../kit/values.js";
import { Refusal } from "../../link/api.js";
import { entryOf, isSameName, nameOf } from "./words.js";
import { gear, gearFields, sheetFrom } from "./index.js";

/** Version 2 brings the `rare` numbers, which have no column, and a cure. */
const shelves = ({ campaign }) => ({
  weapons: {
    title: t("Weapons"),
    add: t("Add a weapon"),
    texts: { damage: t("Damage") },
    numbers: { to_hit: t("To hit"), stuns: t("Stuns on 1 to") },
    traits: { ranged: t("Ranged"), firearm: t("Firearm"), cripples: t("Can cripple") },
    rare: campaign.version > 1 && { targets: t("Targets of one attack") },
  },
  items: {
    title: t("Items"),
    add: t("Add an item"),
    numbers: { life: t("Life"), endurance: t("Endurance"), revives: t("Revives with life"), smoke: t("Smoke") },
    traits: campaign.version > 1 ? { cures: t("Cures an infection") } : {},
    rare: campaign.version > 1 && { buys_hours: t("Hours more to live") },
  },
  enemies: {
    title: t("Enemies"),
    add: t("Add an enemy"),
    numbers: {
      max_life: t("Life"),
      max_endurance: t("Endurance"),
      combat: t("Combat"),
      flee_cost: t("Cost of fleeing it"),
    },
    traits: {
      bites: t("Bites"),
      intelligent: t("Intelligent"),
      agile: t("Agile"),
      crippled: t("Crippled"),
      acts_first: t("Acts first"),
      unarmed: t("Trained in unarmed combat"),
    },
  },
});

export const tabs = () => [["library", t("Library"), library]];

const library = (session) =>
  Object.entries(shelves(session)).map(([shelf, { title, add, texts = {}, numbers, traits, rare }]) =>
    card(
      `library ${shelf}`,
      title,
      session.moderates && button(add, () => define(session, shelf, {})),
      grid(
        title,
        [t("Name"), ...Object.values({ ...texts, ...numbers }), t("Notes")],
        session.library[shelf].map((entry) => [
          (entry.custom || session.campaign.version > 1) && session.moderates
            ? button(named(nameOf(session, shelf, entry.name)), () => define(session, shelf, entry), { class: "link" })
            : named(nameOf(session, shelf, entry.name)),
          ...Object.keys(texts).map((name) => entry[name]),
          ...Object.keys(numbers).map((name) => (entry[name] ? number(entry[name]) : "–")),
          [
            entry.weapons && gear(session, entry),
            ...Object.keys(traits).map((name) => entry[name] && traits[name]),
            ...Object.entries(rare || {}).map(
              ([name, label]) => entry[name] > (USUAL[name] ?? 0) && `${label} ${number(entry[name])}`,
            ),
            entry.usual && t("House rule"),
          ]
            .filter(Boolean)
            .join(" · "),
        ]),
        { stacked: true },
      ),
    ),
  );

/** The API wants a key of plain letters, which nobody should have to make up. */
function keyFor(label, taken) {
  const letters = label
    .normalize("NFD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[œæßøł]/g, (letter) => ({ œ: "oe", æ: "ae", ß: "ss", ø: "o", ł: "l" })[letter])
    .replace(/[^a-z0-9]+/g, "_");
  const stem = letters.replace(/^_|_$/g, "").replace(/^\d/, "no_$&").slice(0, 26) || "entry";
  let key = stem;
  for (let n = 2; taken.some(({ name }) => name === key); n++) key = `${stem}_${n}`;
  return key;
}

/** What a new entry starts with: the rules' own defaults. Its other numbers start at 0. */
const USUAL = { max_life: 100, max_endurance: 10, combat: 12, flee_cost: 3, targets: 1 };

/** The rules take any label, but two buttons of one name could not be told apart. */
function insistOnOwnName(session, shelf, { name, label }) {
  const namesOf = (other) => [nameOf(session, shelf, other.name), other.label ?? other.name.replaceAll("_", " ")];
  const others = session.library[shelf].filter((other) => other.name !== name);
  if (others.flatMap(namesOf).some((taken) => isSameName(taken, label)))
    throw new Refusal(422, { fields: { label: [t("The library has that name already. Choose another.")] } });
}

function entryFields(session, shelf, entry) {
  const { numbers, traits, rare } = shelves(session)[shelf];
  const figure = ([name, label]) =>
    whole(name, label, { value: entry[name] ?? USUAL[name], blank: name in USUAL ? undefined : 0, min: null });
  return [
    entry.custom !== false && text("label", t("Name"), { value: entry.label ?? entry.name, required: true }),
    shelf === "weapons" && text("damage", t("Damage"), { value: entry.damage, required: true, placeholder: "1d20+4" }),
    row(Object.entries({ ...numbers, ...rare }).map(figure)),
    Object.entries(traits).map(([name, label]) => tick(name, label, { value: entry[name] })),
    shelf === "enemies" && gearFields(session, "", entry),
  ];
}

export const kindForm = (session, kind) => ({
  fields: entryFields(session, "enemies", kind ?? {}),
  kindFrom: (values) => ({ name: keyFor(values.label, session.library.enemies), ...kind, ...sheetFrom(values) }),
});

function define(session, shelf, { name: key, usual }) {
  const { add } = shelves(session)[shelf];
  const now = () => {
    const { custom: _, usual: __, ...entry } = entryOf(session, shelf, key) ?? {};
    return entry;
  };
  const fields = () => entryFields(session, shelf, entryOf(session, shelf, key) ?? {});
  const write = session.writerOn(now);
  const restore = ({ target }) => {
    fillIn(target.form, { ...usual, items: Object.entries(usual.items ?? {}).map(([name, count]) => ({ name, count })) });
  };
  ask(key ? nameOf(session, shelf, key) : add, () => [fields(), usual && button(t("Fill in the usual values"), restore, { class: "small" })], {
    submit: t("Save"),
    edits: !!key,
    // The API replaces a whole entry.
    send: (values) => {
      if (values.label) insistOnOwnName(session, shelf, { name: key, label: values.label });
      return write(`library/${shelf}`, {
        name: key ?? keyFor(values.label, session.library[shelf]),
        ...now(),
        ...sheetFrom(values),
      });
    },
  });
}
