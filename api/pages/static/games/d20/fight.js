// A d20 fight on the pages: the place, and each combatant's legal moves.

import { ask } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { choice, reason, row, text, tick, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { badge, button, fold, named } from "../../kit/parts.js";
import { picker } from "../../kit/shell.js";
import { forewarned } from "../../play/warnings.js";
import { judgingTools } from "./judging.js";
import { asIn, entryOf, fighterName, nameOf, placeTraits, reactions } from "./words.js";
import { latest, moveButton } from "../moves.js";

const fighter = (fight, who) => fight.combatants.find(({ id }) => id === who);
const called = (session, fight, who) => fighterName(session, fighter(fight, who), fight);

export const foes = () => null;

/** What stands under the decisions: here, the place. */
export function story(session, { place, smoke }) {
  const traits = [
    ...placeTraits()
      .filter(([name]) => place[name])
      .map(([, words]) => words),
    place.flee_modifier !== 0 && `${t("Modifier to flight")} ${place.flee_modifier}`,
    smoke.party > 0 && `${smoke.party} × ${t("Smoke")}`,
  ].filter(Boolean);
  return (
    (place.description || traits.length > 0) &&
    h(
      "p.place",
      h("i", named(place.description)),
      traits.map((words) => badge(words)),
    )
  );
}

export const placeFields = (place) => [
  text("place.description", t("Description"), { value: place.description, blank: "" }),
  placeTraits().map(([name, words]) => tick(`place.${name}`, words, { value: place[name] })),
  whole("place.flee_modifier", t("Modifier to flight"), { value: place.flee_modifier ?? 0, blank: 0, min: null }),
];

export function question(session, fight, name) {
  const { waiting } = fight;
  if (waiting.for === "action") return [fight.turn === "party" ? t("The party's turn.") : t("The enemies' turn.")];
  const names = { attacker: name(waiting.attacker), name: name(waiting.who[0]) };
  return [t("{attacker} hits {name}. How do they react?", names)];
}

export const openTurn = ({ waiting, turn }) => (waiting?.for === "action" ? turn : null);

export const oddsWords = (move, chance) => ({
  hit: t("{chance} to hit", { chance }),
  avoided: t("{chance} unhurt", { chance }),
  halved: t("{chance} half damage", { chance }),
  clean: t("{chance} clean escape", { chance }),
  narrow: move.parting_attack ? t("{chance} after an attack", { chance }) : t("{chance} narrowly", { chance }),
});

export function decisions(session, fight) {
  const legal = fight.moves.filter((move) => (move.who ? session.actsFor(move.who) : session.moderates));
  if (fight.waiting.for === "reaction") {
    const words = Object.fromEntries(reactions());
    const answers = legal.filter((move) => move.action === "react" && !move.becomes);
    const pass = legal.find((move) => move.action === "pass");
    return h(
      "div.moves",
      answers.map((move) => moveButton(session, fight, move, words[move.body.reaction], { kind: "strong" })),
      pass && moveButton(session, fight, pass, t("Stop waiting")),
    );
  }
  // One combatant's moves at a time. When they have acted, the next one's take their place.
  const ready = [...new Set(legal.map(({ who }) => who).filter(Boolean))];
  const picked = session.picked[`mover ${fight.number}`];
  const acting = ready.includes(picked) ? picked : ready[0];
  const tab = (who) =>
    button(named(called(session, fight, who)), () => session.pick(`mover ${fight.number}`, who), {
      key: who,
      class: "small",
      "aria-pressed": String(who === acting),
    });
  const movers = acting && [
    ready.length > 1 && h("div.actions", { role: "group", "aria-label": t("Who acts") }, ready.map(tab)),
    mover(
      session,
      fight,
      acting,
      legal.filter(({ who }) => who === acting),
    ),
  ];
  const advance = legal.find(({ action }) => action === "advance");
  if (!advance) return movers;
  if (fight.turn === "party")
    return [movers, h("div.moves", moveButton(session, fight, advance, t("End the party's turn")))];
  return [
    h("div.moves", moveButton(session, fight, advance, t("Let the enemies act"), { kind: "primary" })),
    movers && fold("chosen", t("Choose an enemy's move yourself"), movers),
  ];
}

function mover(session, fight, who, moves) {
  const frozen = asIn(session, fight);
  /** A choice that several of their moves share, so that each move stays one click. */
  const aim = (name, label, among, usual) => {
    const targets = [...new Set(among.flatMap((move) => move.targets ?? []))];
    const key = `${name} ${fight.number} ${who}`;
    const chosen = [session.picked[key], usual, targets[0]].find((one) => targets.includes(one));
    const names = Object.fromEntries(
      targets.map((id) => [id, `${called(session, fight, id)} (${fighter(fight, id).life})`]),
    );
    return [chosen, targets.length > 1 && picker(label, names, chosen, (id) => session.pick(key, id))];
  };
  const helps = (move) => move.action === "use" && !entryOf(frozen, "items", move.body.item).revives;
  const [foe, foes] = aim(
    "foe",
    t("Target"),
    moves.filter(({ action }) => action !== "use"),
  );
  const [ally, allies] = aim("ally", t("Items on"), moves.filter(helps), who);
  const buttons = moves.map((move) => {
    const offer = (label, options) => moveButton(session, fight, move, label, options);
    if (move.action === "use") {
      const item = nameOf(frozen, "items", move.body.item);
      if (helps(move) && !move.targets.includes(ally)) return null;
      if (helps(move)) return offer(item, { body: { target: ally }, mayWaste: true, more: t("{count} left", move) });
      return move.targets.map((target) => offer(`${item} → ${called(session, fight, target)}`, { body: { target } }));
    }
    if (move.targets && !move.targets.includes(foe)) return null;
    return {
      attack: () => attack(frozen, move, foe, offer),
      approach: () => offer(t("Approach"), { body: move.targets && { target: foe } }),
      protect: () => offer(t("Protect")),
      rejoin: () => offer(t("Rejoin")),
      improvise: () => button(t("Improvise"), () => improvise(session, fight, who), { class: "move" }),
      flee: () => flee(move, offer),
    }[move.action]?.();
  });
  return h(
    "div.mover",
    { key: who, role: "group", "aria-label": called(session, fight, who) },
    h("div.mover-name", h("b", named(called(session, fight, who))), foes, allies),
    h("div.moves", buttons),
  );
}

function attack(frozen, move, target, offer) {
  const weapon = nameOf(frozen, "weapons", move.body.weapon);
  const several = move.most_targets && t("up to {most_targets} targets", move);
  const options = { body: { target }, more: [move.damage, several].filter(Boolean).join(" · "), kind: "strong" };
  return [
    offer(move.body.aim ? t("{weapon}, at the legs", { weapon }) : weapon, options),
    move.may_lure &&
      !move.body.aim &&
      offer(t("{weapon}, as a lure", { weapon }), { more: options.more, body: { target, lure: true } }),
  ];
}

function flee(move, offer) {
  if (move.refused) {
    const why = {
      sealed: t("No flight: there is no way out (D12)."),
      no_cover: t("No flight: no cover from their guns (D12)."),
      low: t("No flight: the whole side is too weak (D12)."),
      crippled: t("No flight: crippled (D12)."),
      exhausted: t("No flight: no endurance left (D12)."),
      winded: t("No flight: too little endurance (D12)."),
      forbidden: t("No flight: the moderator has ruled it out (D22)."),
    }[move.cause];
    return h("p.muted.whole-row", why ?? move.refused);
  }
  const more = move.cost > 0 && t("costs {cost}", move);
  // biome-ignore lint/suspicious/noThenProperty: it is the API's name for the field.
  const hiding = { then: "hide" };
  return [
    offer(t("Flee"), { more }),
    move.may_hide && offer(t("Flee and hide"), { body: hiding, odds: false, more: t("the same odds") }),
  ];
}

function improvise(session, fight, who) {
  const write = session.writerOn(() => session.fights.find(({ number }) => number === fight.number)?.round);
  const fields = [
    text("text", t("What happens"), { required: true }),
    row(whole("cost", t("Cost in endurance"), { value: 0, blank: 0 }), whole("test", t("Roll a d20 at or under"))),
  ];
  // The cost is to be warned of before the words are typed. The form is never sent without them.
  const bodyOf = (values) => ({ who, text: "…", ...values });
  ask(t("Improvise"), fields, {
    submit: t("Improvise"),
    ...forewarned(session, `fights/${fight.number}/improvise`, write, { bodyOf }),
  });
}

export function fightTools(session, fight, write) {
  const enemies = fight.combatants.filter(({ side, status }) => side === "enemies" && status === "able");
  const ruling = () => [
    choice(
      "enemy",
      t("Who"),
      enemies.map((one) => [one.id, fighterName(session, one, fight)]),
    ),
    row(whole("set.life", t("Life now")), whole("set.distance", t("Distance"))),
    tick("stun", t("Stunned")),
    tick("drive_off", t("Driven off")),
    reason(),
  ];
  return [
    button(t("Change the place"), () =>
      ask(t("Change the place"), () => [placeFields(latest(session, fight).place), reason()], {
        submit: t("Save"),
        edits: true,
        send: write("place"),
      }),
    ),
    button(t("Ruling on an enemy"), () =>
      ask(t("Ruling on an enemy"), ruling(), { submit: t("Save"), send: write("enemy_ruling") }),
    ),
    judgingTools(session, fight, write),
  ];
}
