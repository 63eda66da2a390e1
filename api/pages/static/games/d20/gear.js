// The d20 rules' part in gear that moves: weapons, ammunition, and their names.

import { choice, row, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { entryOf, nameOf } from "./words.js";

const OF_BEASTS = ["fists", "teeth", "claws"];

export function holding({ items, weapons }) {
  const counts = new Map(Object.entries(items).filter(([, count]) => count > 0));
  for (const { name } of weapons) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries(counts);
}

const ranged = ({ library }) => library.weapons.filter((weapon) => weapon.ranged);

export const things = (session) => [
  ...[...session.library.items, ...session.library.weapons].map(({ name }) => name).filter((name) => !OF_BEASTS.includes(name)),
  ...ranged(session).map(({ name }) => `${name}_ammo`),
];

export function thingName(session, name) {
  const shelf = ["items", "weapons"].find((one) => entryOf(session, one, name));
  if (shelf) return nameOf(session, shelf, name);
  const weapon = ranged(session).find((one) => name === `${one.name}_ammo`);
  return weapon ? t("Ammunition ({weapon})", { weapon: nameOf(session, "weapons", weapon.name) }) : name;
}

export const isEdible = (session, name) => name === "food" || !things(session).includes(name);

/** Functions that make the fields of `reload` and `unload`, where the campaign and the sheet call for them. */
export function loadingFields(session, sheet) {
  const guns = sheet.weapons.filter(({ name }) => entryOf(session, "weapons", name)?.ranged);
  const loose = Object.keys(sheet.items).filter((name) => sheet.items[name] > 0 && !entryOf(session, "items", name));
  if (session.campaign.version === 1 || !guns.length) return {};
  const options = (names) => [...new Set(names)].map((name) => [name, thingName(session, name)]);
  const weapon = (among) => choice("weapon", t("Weapon"), options(among.map(({ name }) => name)));
  const count = () => whole("count", t("How many"), { min: 1, placeholder: t("all") });
  const shares = !session.moderates || loose.length > 0 || session.campaign.groups.some(({ stash }) => Object.keys(stash).length);
  const loaded = guns.filter(({ ammo }) => shares && ammo > 0);
  loose.sort((one, other) => other.endsWith("_ammo") - one.endsWith("_ammo"));
  return {
    load: loose.length > 0 && (() => row(weapon(guns), choice("item", t("Ammunition"), options(loose)), count())),
    unload: loaded.length > 0 && (() => row(weapon(loaded), count())),
  };
}
