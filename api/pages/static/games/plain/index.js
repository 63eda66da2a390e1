// All that the pages ask of a game, answered from its schemas. A game's own index.js exports any of these names.

import { t } from "../../kit/language.js";
import { inWriting, spaced, termFor } from "../words.js";
import { actionButtons, commandButtons, decisions } from "./commands.js";
import { asOf, factsFor, fieldsFor, isPlain, without } from "./fields.js";

export function plainPages(name, newest, version) {
  const schema = asOf(version, newest);
  const { add_character, give_orders, start_fight, reinforce, ...commands } = schema.commands;
  const settings = without(schema.settings, "secret_bites", "wait_seconds");
  const sheet = without(schema.sheet, "npc", ...schema.orders);
  const stats = (one) => without(sheet, one.pool.name, `max_${one.pool.name}`).map((field) => field.name);
  return {
    title: () => spaced(name),
    about: () => schema.about,
    /** Its words for fields, pools, the purposes of dice and the outcomes of moves. */
    terms: () => ({}),
    /** The fields of a sheet that are standing orders. */
    ORDERS: schema.orders,
    /** For a game with kinds of enemy, a function that gives the fields of one, and `kindFrom`, which reads them. */
    kindForm: null,
    /** More tabs: a name, its words, and a function that draws it. */
    tabs: () => [],
    /** One more line for the settings' card of what can be done between fights. */
    settingsOffer: () => null,

    creationFields: () => fieldsFor(settings, { at: "settings." }),
    settingsFrom: (values) => values.settings,
    /** Its settings that stand beside the time limit. */
    paceFields: () => [],
    settingsFields: (now) => fieldsFor(settings, { at: "settings.", values: now }),

    /** `now` is the sheet that a ruling changes, or nothing for a new character. */
    sheetFields(session, now) {
      const characters = session.characters.map(({ id, name }) => [id, name]);
      if (now) return fieldsFor(sheet, { at: "set.", values: now, characters });
      return fieldsFor(without(add_character.fields, "name", "npc", "infection_hours"), { characters });
    },
    sheetFrom: (values) => values,
    /** A ruling sends all the fields of such a group, whole, if one has changed. */
    SET_TOGETHER: sheet.filter((field) => !isPlain(field)).map((field) => [field.name]),
    stats: (session, one) => factsFor(one, stats(one)),
    /** All that a sheet carries, as counts by name. */
    holding: (one) => one.items ?? {},
    /** The names of the things that its rules know. */
    things: () => [],
    thingName: (session, thing) => thing,
    isEdible: () => true,
    ordersFields: (now) => give_orders && fieldsFor(without(give_orders.fields, "character"), { values: now }),
    /** Orders with which no fight waits for this character, if theirs are otherwise. */
    unaskedOrders: () => null,
    characterTools: (session, { id }) => commandButtons(session, commands, id),
    campaignTools: (session) => commandButtons(session, commands),
    /** A function that makes the fields of `rest`, for a game that has the built-in games' kind of rest. */
    restFields: null,
    /** What to say before a command that would make these events. */
    warnings: () => [],

    /** The list whose first group the odds' slider sizes. */
    FOES: schema.foe_groups,
    /** What the enemies in one group of that list are called. */
    foeName: () => t("Enemies"),
    setUpFields: (session, characters) => fieldsFor(without(start_fight.fields, "party"), { characters }),
    mayReinforce: () => Boolean(reinforce),
    reinforceFields: (session, fight, characters) =>
      fieldsFor(without(reinforce.fields, "party", "reason"), { characters }),

    fighterName: (session, fighter) => fighter.name,
    briefly: (session, one) =>
      stats(one)
        .map((field) => `${termFor(field)} ${inWriting(one[field])}`)
        .join(" · "),
    conditions: () => [],
    foes: (fight) =>
      factsFor(
        fight,
        Object.keys(fight).filter((field) => !schema.shared_fight_fields.includes(field)),
      ),
    foeCount: (fight) => fight.combatants.filter(({ side }) => side !== "party").length,
    /** What the fight waits for, and perhaps a second sentence. `name` gives a combatant's. */
    question: (session, { waiting }) => [
      waiting.who.length || session.moderates ? spaced(waiting.for) : t("Waiting for the moderator."),
    ],
    /** What the faces of an awaited die mean, where they are no combatants. */
    faceMeanings: () => null,
    decisions: (session, fight) => decisions(session, fight, commands),
    /** Each outcome's chance in words. An outcome that it leaves out is not told. */
    oddsWords: (move, chance) => Object.fromEntries(Object.keys(move.odds).map((one) => [one, `${spaced(one)} ${chance}`])),
    story: (session, fight) => actionButtons(session, fight, commands),
    fightTools: () => [],
    /** Moves that a combatant may make though the fight does not wait for them. */
    UNASKED_MOVES: [],
    /** The turn under way, if one question stays open through it while others roll. */
    openTurn: () => null,
    /** Moves that mean something else once their target has changed. */
    MIND_THEIR_TARGET: [],
  };
}
