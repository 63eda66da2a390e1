// Whom a fight waits for: the reader, or somebody who cannot answer.

import { listed, t } from "../kit/language.js";

const MOST_NAMES = 8;

export const abridged = (all, name = String) =>
  listed([...all.slice(0, MOST_NAMES).map((one) => name(one)), ...(all.length > MOST_NAMES ? ["…"] : [])]);

export const isMyMove = ({ mine, game }, { waiting, moves }) =>
  mine.some(
    (who) =>
      waiting?.who.includes(who) || moves.some((move) => move.who === who && game.UNASKED_MOVES.includes(move.action)),
  );

export const isInIt = ({ mine }, { combatants }) => combatants.some(({ id }) => mine.includes(id));

/** Says so if a revoked link keeps the fight waiting. */
export function revokedWords(session, { waiting }) {
  const players = session.members.filter(({ role, has_token }) => role === "player" && has_token);
  if (waiting.for === "cut") return !players.length && t("No player has a link, so nobody can cut.");
  const orphans = waiting.who.filter((who) => {
    const theirs = session.members.filter(({ characters, delegated }) => [...characters, ...delegated].includes(who));
    return theirs.length > 0 && !theirs.some(({ has_token }) => has_token);
  });
  const names = listed(orphans.map((who) => session.sheet(who).name));
  return names && t("Only a moderator can answer for {names}: the player's link is revoked.", { names });
}
