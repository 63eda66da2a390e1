// One of a fight's legal moves as a button, with its exact odds.

import { h } from "../kit/dom.js";
import { percent, t } from "../kit/language.js";
import { deed } from "../kit/parts.js";
import { unlessWarned } from "../play/warnings.js";

/** A fight as it stands, for a dialog that was opened a while ago. */
export const latest = (session, fight) => session.fights.find(({ number }) => number === fight.number) ?? fight;

function oddsOf(game, move) {
  const possible = Object.entries(move.odds).filter(([, { faces }]) => faces > 0);
  if (possible.length === 1 && possible[0][0] === "failed") return [t("cannot succeed")];
  return possible.map(([outcome, { faces, of }]) => game.oddsWords(move, percent(faces / of))[outcome]);
}

/**
 * `body` is what the reader has picked beyond the move as it is listed; `more` is said beside its odds.
 * A move that `mayWaste` something is tried out first.
 */
export function moveButton(session, fight, move, label, { body, kind, more, odds = true, mayWaste } = {}) {
  const small = [...(odds ? oddsOf(session.game, move) : []), more].filter(Boolean).join(" · ");
  const sent = { ...move.body, ...body };
  const act = () => session.act(fight, move.action, sent);
  const play = mayWaste ? () => unlessWarned(session, label, `fights/${fight.number}/${move.action}`, sent, act) : act;
  return deed([h("span", label), " ", small && h("small", small)], play, { class: `move ${kind ?? ""}`, key: label });
}
