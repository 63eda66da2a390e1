// A d20 character's standing orders (P2), and the move that they give ahead (P3).

import { ask } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { choice, row, tick, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { button, deed, fold, named } from "../../kit/parts.js";
import { ordersInWords, readBack } from "../../play/orders.js";
import { latest } from "../moves.js";
import { asIn, entryOf, fighterName, nameOf, reactions } from "./words.js";

const weaponsOf = (sheet) => [...new Set([...sheet.weapons.map(({ name }) => name), "fists"])];
const itemsOf = (session, { items }) =>
  Object.keys(items).flatMap((name) => (items[name] > 0 && entryOf(session, "items", name)) || []);

function ifAway(sheet, session) {
  const now = sheet.if_away ?? {};
  const healing = itemsOf(session, sheet).flatMap(({ name, life }) => (life ? name : []));
  const options = (shelf, names) => [...new Set(names)].filter(Boolean).map((one) => [one, nameOf(session, shelf, one)]);
  const pick = (name, label, among) => choice(`if_away.${name}`, label, among, { value: now[name] });
  const under = (name, label) => whole(`if_away.${name}`, label, { value: now[name] ?? 0, blank: 0 });
  return fold(
    "if away",
    t("If I miss my turn"),
    row(
      pick("action", t("What I do"), [
        ["nothing", t("Nothing")],
        ["attack", t("Attack an enemy")],
        ["protect", t("Protect")],
      ]),
      pick("target", t("Which enemy"), [
        ["nearest", t("The nearest")],
        ["weakest", t("The weakest")],
        ["strongest", t("The strongest")],
      ]),
      pick("weapon", t("With what"), [["", t("My usual weapon")], ...options("weapons", [...weaponsOf(sheet), now.weapon])]),
    ),
    row(
      under("heal_under", t("Heal when life is under")),
      pick("heal_with", t("Heal with"), [["", t("Anything that heals")], ...options("items", [...healing, now.heal_with])]),
      under("flee_under", t("Run when life is under")),
    ),
    tick("if_away.at_once", t("Never wait for my turn: do this at once"), { value: now.at_once }),
  );
}

export const ordersFields = (sheet, session) => [
  row(choice("reaction", t("When hit"), reactions(), { value: sheet.reaction })),
  session.campaign.version > 1 && [ifAway(sheet, session), ordersInWords(session, sheet)],
];

export const unaskedOrders = (sheet) => sheet.reaction === "ask" && { reaction: "dodge" };

/** Pairs of a move, as JSON, and its words. An attack or an approach gets its target from another field. */
function intents(session, fight, me) {
  const frozen = asIn(session, fight);
  const attacks = weaponsOf(me).flatMap((name) => {
    const [weapon, { cripples, firearm }] = [nameOf(frozen, "weapons", name), entryOf(frozen, "weapons", name)];
    const attack = { action: "attack", weapon: name };
    return [
      [attack, weapon],
      cripples && [{ ...attack, aim: "legs" }, t("{weapon}, at the legs", { weapon })],
      firearm && [{ ...attack, lure: true }, t("{weapon}, as a lure", { weapon })],
    ];
  });
  const allies = fight.combatants.filter(({ side, status }) => side === "party" && ["able", "down"].includes(status));
  const uses = itemsOf(frozen, me).flatMap(({ name, revives }) =>
    allies
      .filter(({ id }) => !revives || id !== me.id)
      .map((ally) => [{ action: "use", item: name, target: ally.id }, `${nameOf(frozen, "items", name)} → ${ally.name}`]),
  );
  const others = [
    [{ action: "approach" }, t("Approach")],
    [{ action: "protect" }, t("Protect")],
    [{ action: "flee" }, t("Flee")],
    [{ action: "flee", hide: true }, t("Flee and hide")],
  ];
  return [...attacks, ...uses, ...others].filter(Boolean).map(([move, words]) => [JSON.stringify(move), words]);
}

const aimed = (move, target) => move && { ...move, ...(["attack", "approach"].includes(move.action) && { target }) };

function plan(session, fight, me) {
  const moves = intents(session, fight, me);
  const enemies = fight.combatants
    .filter(({ side, status }) => side === "enemies" && status === "able")
    .map((one) => [one.id, `${fighterName(session, one, fight)} (${one.life})`]);
  const targets = [["", t("The nearest")], ...enemies];
  const json = { "data-json": true };
  // The move is for the turn after the one that its player sees.
  const write = session.writerOn(() => {
    const { round, turn } = latest(session, fight);
    return [round, turn];
  });
  ask(
    t("Give a move ahead"),
    [
      h("p.muted", t("It is made as the party's next turn begins, and everyone can read it.")),
      row(choice("move", t("Next turn"), moves, json), choice("target", t("Which enemy"), targets)),
      row(
        choice("fallback", t("If that cannot be done"), [["", t("Wait for me")], ...moves], json),
        choice("other", t("Which enemy then"), targets),
      ),
    ],
    {
      submit: t("Save"),
      send: ({ move, target, fallback, other }) =>
        write(`fights/${fight.number}/plan`, { who: me.id, move: aimed(move, target), fallback: aimed(fallback, other) }),
    },
  );
}

/** For a character who is in an open fight: the move that they have given ahead, and the buttons for it. */
export function moveAhead(session, sheet) {
  const fight = session.fights.find(({ number }) => number === sheet.fight);
  const me = fight?.version > 1 && fight.combatants.find(({ id, status }) => id === sheet.id && status === "able");
  if (!me) return null;
  const given = fight.ahead?.[me.id];
  const disabled = fight.moves.length === 0;
  const takeBack = () => session.act(fight, "plan", { who: me.id });
  return [
    button(t("Give a move ahead"), () => plan(session, latest(session, fight), me), { disabled }),
    given && [
      deed(t("Take the move back"), takeBack, { disabled }),
      h("p.read-back", { role: "status" }, named(readBack(session, sheet, "move ahead", given)?.ahead?.text)),
    ],
  ];
}
