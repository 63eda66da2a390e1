// The API's words that all games share, in the reader's language.

import { number, t } from "../kit/language.js";
import { badge } from "../kit/parts.js";

let ownTerms = () => ({});

/** Takes the words of the game that the page shows. */
export function useTerms(terms) {
  ownTerms = terms;
}

const lookUp = (terms, name) => (Object.hasOwn(terms, name) ? terms[name] : undefined);

/** A name from the API that nobody has words for: `max_nerve` is shown as "Max nerve". */
export const spaced = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

const sharedFields = () => ({
  player: t("Player"),
  delegate: t("Stand-in"),
  role: t("Role"),
  name: t("Name"),
  dead: t("Dead"),
  retired: t("Retired"),
  npc: t("A non-player character"),
  infection_hours: t("Hours until the infection kills"),
  dice: t("Dice"),
  bite_die: t("Bite die"),
  secret_bites: t("Secret bites"),
  wait_seconds: t("Seconds to answer"),
  members_only: t("For members only"),
  reason: t("Reason"),
  who: t("Who"),
});

/** Under the name that the forms give it. */
export const fieldName = (field) => lookUp({ ...sharedFields(), ...ownTerms() }, field) ?? field.replaceAll("_", " ");
export const termFor = (field) => spaced(fieldName(field));
export const poolName = (pool = "") => termFor(pool);

/** Any value of a sheet or a setting. */
export function inWriting(value) {
  if (typeof value === "boolean") return value ? t("yes") : t("no");
  if (typeof value === "number") return number(value);
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(inWriting).join(", ") || "–";
  const parts = Object.entries(value ?? {}).filter(([, one]) => one !== null);
  return parts.map(([name, one]) => (name === "name" ? one : `${fieldName(name)} ${inWriting(one)}`)).join(" ") || "–";
}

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
  ["sealed", t("Sealed"), t("A stranger runs it, or someone whom all trust. The dice never wait.")],
  [
    "witnessed",
    t("Witnessed"),
    t("One of the group runs it. Somebody else runs a witness, best on a computer that is always on: each throw waits for it."),
  ],
  ["cut", t("Cut by a player"), t("A player's page cuts each throw, like a deck of cards, so one must be open.")],
  ["beacon", t("Public beacon"), t("Each throw waits a few seconds for the public drand beacon.")],
  ["table", t("Real dice"), t("You roll at the table and type the faces. The sums are proved, the faces are not.")],
];

export const diceName = (mode) => diceModes().find(([one]) => one === mode)[1];

export const purposeName = (purpose) =>
  lookUp(
    { order: t("Who goes first"), attacker: t("Which attacker"), target: t("Which target"), bite: t("Bite") },
    purpose,
  ) ?? termFor(purpose);

export const choiceName = (kind) =>
  ({
    set_up: t("Set-up"),
    reinforce: t("Reinforcement"),
    withdraw: t("Withdrawal"),
    end: t("Ended early"),
    drop_witness: t("Went on without a witness"),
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
    flight_judged: t("Flight judged"),
    gear: t("Gear moved"),
    own_gear: t("Gear moved"),
    found: t("Gear found"),
    groups: t("Groups changed"),
    judged_rescue: t("Rescue decided"),
    rolled_rescue: t("Rescue left to the die"),
    own_hours: t("Hours of a bite set"),
    suggested_hours: t("Suggested hours accepted"),
  })[kind] ?? t("Another choice");

/** What a player can send, mostly as its button says it. */
export const commandName = (command) =>
  lookUp(
    {
      reissue_token: t("New link"),
      delegate: t("Delegate"),
      reveal: t("Reveal secrets"),
      roll: t("Roll"),
      open_dispute: t("Open the dispute"),
      discuss_dispute: t("Add to the discussion"),
      faces: t("Real dice"),
      cut: t("Cut by a player"),
      acknowledge: t("I have seen these"),
      change_key: t("Your words"),
      transfer: t("Gear moved"),
      reveal_roll: t("Reveal"),
      answer_ask: t("Skill roll"),
      set_fields: t("Fill in"),
      submit_character: t("Submit a character"),
      decline_character: t("Take back"),
      give_orders: t("Standing orders"),
      rescue: t("Step in"),
      decline: t("Stay back"),
      narrate: t("Tell the story"),
      use_item: t("Use an item"),
      attack: t("Make an attack"),
      protect: t("Protect"),
      approach: t("Approach"),
      use: t("Use an item"),
      flee: t("Flee"),
      improvise: t("Improvise"),
      rejoin: t("Rejoin"),
      react: t("React to a hit"),
      reload: t("Reload"),
      unload: t("Unload"),
      lure: t("Fire a lure"),
      plan: t("Give a move ahead"),
    },
    command,
  ) ?? termFor(command);

export const nameIn = (fight, who) => fight.combatants.find(({ id }) => id === who)?.name ?? who;

export const fightTitle = (fight) => (fight.name ? t("Fight {number}: {name}", fight) : t("Fight {number}", fight));
