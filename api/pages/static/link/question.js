// Whether a move that another command overtook still answers the very question that its player saw.

import { same } from "../kit/changes.js";

const FOR_ANOTHER = ["move_for_player", "delegated_move"];

/** `events` are those of the fight between `seen` and `now`. */
export function isSameQuestion(game, seen, now, events, action, body) {
  const commands = events.filter(({ kind }) => kind === "command_given").map(({ data }) => data);
  const rolled = events.some(({ kind, withheld }) => withheld || kind === "die_rolled");
  const asked = (fight) => [fight.round, game.openTurn(fight), fight.undone, { ...fight.waiting, who: null, due: null }];
  if (!events.length || !same(asked(seen), asked(now))) return false;
  if (commands.some(({ discretion }) => discretion && !FOR_ANOTHER.includes(discretion))) return false;
  const unmoved = !rolled && same(seen.combatants, now.combatants);
  const offered = ({ moves }) => moves.filter((move) => move.who === body.who && move.action === action);
  // What is not one combatant's answer, such as the end of a turn, was meant for all who were waited for.
  if (!body.who || !offered(seen).length) return unmoved && same(seen.waiting?.who, now.waiting?.who);
  // A side's turn goes on while others roll. Any other question ends with a die, though the next may look the same.
  if (!unmoved && !game.openTurn(seen)) return false;
  const fighter = ({ combatants }, who) => combatants.find(({ id }) => id === who);
  const terms = (fight) => [
    offered(fight).map(({ targets, ...move }) => [move, targets?.includes(body.target)]),
    fighter(fight, body.who),
    game.MIND_THEIR_TARGET.includes(action) && fighter(fight, body.target),
  ];
  return !commands.some(({ actor }) => actor === body.who) && same(terms(seen), terms(now));
}
