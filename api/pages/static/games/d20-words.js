// The names of the d20 rules' weapons, items and enemies, and of a campaign's own.

import { t } from "../kit/language.js";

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
  return entry?.custom === false ? standard(shelf)[name] : (entry?.label ?? name);
}

export const optionsOf = (session, shelf) =>
  session.library[shelf].map(({ name }) => [name, nameOf(session, shelf, name)]);

export const fighterName = (session, { id, name, kind, label }) =>
  kind ? `${label ?? nameOf(session, "enemies", kind)} ${id.slice(1)}` : name;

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
