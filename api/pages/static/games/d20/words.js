// The names of the d20 rules' weapons, items and enemies, and of a campaign's own.

import { language, t } from "../../kit/language.js";

const standard = (shelf) =>
  ({
    weapons: () => ({
      fists: t("Fists"),
      knife: t("Knife"),
      hammer: t("Hammer"),
      bat: t("Bat"),
      machete: t("Machete"),
      axe: t("Axe"),
      crossbow: t("Crossbow"),
      pistol: t("Pistol"),
      shotgun: t("Shotgun"),
      teeth: t("Teeth"),
      claws: t("Claws"),
      maul: t("Maul"),
    }),
    items: () => ({
      bandage: t("Bandage"),
      medkit: t("Medkit"),
      food: t("Food"),
      energy_drink: t("Energy drink"),
      adrenaline: t("Adrenaline"),
      smoke: t("Smoke"),
    }),
    enemies: () => ({
      shambler: t("Shambler"),
      crawler: t("Crawler"),
      runner: t("Runner"),
      brute: t("Brute"),
      raider: t("Raider"),
      soldier: t("Soldier"),
    }),
  })[shelf]();

export const entryOf = (session, shelf, name) => session.library[shelf].find((entry) => entry.name === name);

export function nameOf(session, shelf, name) {
  const entry = entryOf(session, shelf, name);
  if (entry?.custom === false) return standard(shelf)[name];
  const label = entry?.label ?? name.replaceAll("_", " ");
  const borrowed = Object.entries(standard(shelf)).some((names) => names.some((one) => isSameName(one, label)));
  return borrowed ? t("{name} (custom)", { name: label }) : label;
}

export const isSameName = (one, other) => one.trim().localeCompare(other.trim(), "en", { sensitivity: "accent" }) === 0;

/** Stands in for the session where names are looked up: a fight keeps its entries as it first used them. */
export const asIn = ({ library }, fight) => ({
  library: {
    ...library,
    weapons: [...fight.library.weapons, ...library.weapons.map(unchanged)],
    items: [...fight.library.items, ...library.items.map(unchanged)],
  },
});

const unchanged = (entry) => (entry.usual ? { ...entry.usual, custom: false } : entry);

export const optionsOf = (session, shelf) =>
  session.library[shelf].map(({ name }) => [name, nameOf(session, shelf, name)]);

const namesakes = new WeakMap();

/** An enemy is numbered only if another has the same name. */
export function fighterName(session, one, fight) {
  if (!one.kind) return one.name;
  const called = ({ kind, label }) => kind && (label ?? standard("enemies")[kind] ?? kind.replaceAll("_", " "));
  if (namesakes.get(fight)?.language !== language) {
    const counts = new Map();
    for (const name of fight.combatants.map(called)) counts.set(name, (counts.get(name) ?? 0) + 1);
    namesakes.set(fight, { language, counts });
  }
  return namesakes.get(fight).counts.get(called(one)) > 1 ? `${called(one)} ${one.id.slice(1)}` : called(one);
}

export const reactions = () => [
  ["dodge", t("Dodge")],
  ["counter", t("Counter")],
  ["take", t("Take the hit")],
  ["ask", t("Ask me")],
];

export const placeTraits = () => [
  ["sealed", t("No way out")],
  ["no_cover", t("No cover")],
  ["climb", t("The way out is a climb")],
  ["noise", t("Shots draw shamblers")],
];
