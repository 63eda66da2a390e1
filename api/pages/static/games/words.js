// The API's words that both games share, in the reader's language.

import { t } from "../kit/language.js";
import { badge } from "../kit/parts.js";

export const poolName = (pool) => ({ stamina: t("Stamina"), life: t("Life") })[pool] ?? pool;

export function statusBadge(status) {
  const known = {
    down: [t("Down"), "warn", "▼"],
    dead: [t("Dead"), "bad", "†"],
    retired: [t("Retired")],
    hidden: [t("Hidden")],
    fled: [t("Fled"), "plain", "→"],
  }[status];
  return known && badge(...known);
}

const outcome = (status) =>
  ({
    open: [t("Under way"), "accent", "●"],
    won: [t("Won"), "good", "✓"],
    lost: [t("Lost"), "bad", "✕"],
    escaped: [t("Escaped"), "warn", "→"],
    ended: [t("Ended early"), "plain", "■"],
    left_behind: [t("Left behind"), "bad", "▼"],
  })[status];

export const outcomeName = (status) => outcome(status)[0];
export const outcomeBadge = (status) => badge(...outcome(status));

/** Those who lay helpless when the others got away. */
export const isLeftBehind = (status, one) => status === "escaped" && one.side === "party" && one.status === "down";

/** A fight's outcome is the party's. This is what it was for one who took part. */
export function ownOutcomeBadge(status, one) {
  if (isLeftBehind(status, one)) return outcomeBadge("left_behind");
  if (status === "escaped" && one.status === "dead") return statusBadge("dead");
  return outcomeBadge((one.side !== "party" && { won: "lost", lost: "won" }[status]) || status);
}

/** Each mode's value, name and meaning. */
export const diceModes = () => [
  ["sealed", t("Sealed"), t("Fixed when a fight begins, with no waiting.")],
  ["cut", t("Cut by a player"), t("A player's page adds random bytes to each throw, so one must be open.")],
  ["beacon", t("Public beacon"), t("Each throw waits a few seconds for the public drand beacon.")],
  ["table", t("Real dice"), t("You roll at the table and type the faces. The sums are proved, the faces are not.")],
];

export const diceName = (mode) => diceModes().find(([one]) => one === mode)[1];

export const purposeName = (purpose) =>
  ({
    order: t("Who goes first"),
    attacker: t("Which attacker"),
    target: t("Which target"),
    defence: t("Defence"),
    rescue: t("Rescue"),
    bite: t("Bite"),
    hit: t("To hit"),
    dodge: t("Dodge"),
    damage: t("Damage"),
    flight: t("Flight"),
    climb: t("Climbing"),
    test: t("Test"),
    noise: t("Noise"),
    shamblers: t("Shamblers drawn by the noise"),
  })[purpose] ?? purpose;

export const choiceName = (kind) =>
  ({
    set_up: t("Set-up"),
    reinforce: t("Reinforcement"),
    withdraw: t("Withdrawal"),
    end: t("Ended early"),
    pass: t("Passed for others"),
    rewind: t("Rewind"),
    ruling: t("Ruling"),
    secret_ruling: t("Secret ruling"),
    enemy_ruling: t("Ruling on an enemy"),
    deadline: t("Time limit"),
    move_for_player: t("Move made for a player"),
    delegated_move: t("Move by a delegate"),
    chosen_target: t("Chosen target"),
    enemy_move: t("Chosen enemy move"),
    turn_skipped: t("Turn cut short"),
    place: t("Place changed"),
  })[kind] ?? t("Another choice");

export const nameIn = (fight, who) => fight.combatants.find(({ id }) => id === who)?.name ?? who;
