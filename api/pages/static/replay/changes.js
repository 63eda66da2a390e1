// Values that were changed by hand, before and after, under the names that the forms give them.

import { diceName } from "../games/words.js";
import { h } from "../kit/dom.js";
import { number, t } from "../kit/language.js";
import { named } from "../kit/parts.js";

const fieldName = (field) =>
  ({
    player: t("Player"),
    delegate: t("Stand-in"),
    role: t("Role"),
    name: t("Name"),
    dead: t("Dead"),
    retired: t("Retired"),
    npc: t("A non-player character"),
    infection_hours: t("Hours until the infection kills"),
    speed: t("Speed"),
    attack: t("Attack"),
    defence: t("Defence"),
    max_defence: t("Unworn defence"),
    stamina: t("Stamina"),
    max_stamina: t("Full stamina"),
    armour: t("Armour"),
    max_armour: t("Unbroken armour"),
    armour_breaks: t("Armour breaks"),
    life: t("Life"),
    max_life: t("Full life"),
    endurance: t("Endurance"),
    max_endurance: t("Full endurance"),
    combat: t("Combat"),
    climbing: t("Climbing"),
    unarmed: t("Unarmed"),
    weapons: t("Weapons"),
    items: t("Items"),
    distance: t("Distance"),
    dice: t("Dice"),
    bite_die: t("Bite die"),
    die: t("Sides of the defence die"),
    secret_bites: t("Secret bites"),
    wait_seconds: t("Seconds to answer"),
    infection_base_hours: t("Hours left after a bite"),
    infection_hours_per_stamina: t("More hours for each point of stamina"),
    target_fallen: t("Zombies also go for those who are down"),
    reach: t("Melee attacks on one character a turn"),
    difficulty: t("Difficulty"),
    members_only: t("For members only"),
  })[field] ?? field.replaceAll("_", " ");

/** These say that something happened to somebody, and have no value before. */
const happening = (field, after) =>
  ({
    passed_over: t("Passed over"),
    target: t("Left as the target"),
    token: t("Link replaced"),
    cure: t("Cured"),
    fate: { dead: t("Dead"), retired: t("Retired"), alive: t("Brought back") }[after],
  })[field];

function shown(value) {
  if (typeof value === "boolean") return value ? t("yes") : t("no");
  if (typeof value === "number") return number(value);
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(shown).join(", ") || "–";
  const parts = Object.entries(value ?? {}).filter(([, one]) => one !== null);
  return parts.map(([name, one]) => (name === "name" ? one : `${fieldName(name)} ${shown(one)}`)).join(" ") || "–";
}

function fieldValue(session, field, value) {
  if (value && ["player", "delegate"].includes(field)) return session.memberName(value);
  if (value && field === "role") return value === "moderator" ? t("Moderator") : t("Player");
  return value && field === "dice" ? diceName(value) : shown(value);
}

/** A change to anyone but the character `of` says whose it is. */
export function changeList(session, audit, changes, of) {
  const line = ({ field, before, after, who }) =>
    h(
      "li",
      who && who !== of && [named(audit.names[who] ?? session.memberName(who)), " · "],
      happening(field, after) ?? [
        `${fieldName(field)}: `,
        named(fieldValue(session, field, before)),
        " → ",
        named(fieldValue(session, field, after)),
      ],
    );
  return changes.length > 0 && h("ul.changes", changes.map(line));
}
