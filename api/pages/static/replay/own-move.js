// Puts the reader's own move above the replay of an open fight.

import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { note } from "../kit/parts.js";
import { isInIt } from "../play/awaited.js";
import { moveCard } from "../play/fight.js";
import { askedOfMe } from "../play/rolls.js";

const played = new Set();

/** An audit is heavy work, so the replay waits while the reader's own move has pushed it out of sight. */
export function holdWhileUnseen(session) {
  const isUnseen = () => played.size > 0 && document.querySelector(".page-head")?.getBoundingClientRect().top > innerHeight;
  session.holdsReadings = isUnseen();
  window.onscroll = window.onresize = () => session.holdsReadings && !isUnseen() && session.draw();
}

/** It stays while others move, and after the last move, so that the replay does not jump up under the reader's finger. */
export function ownMove(session, number) {
  const fight = session.fights.find((one) => one.number === number);
  const open = fight?.status === "open";
  if (open && (session.moderates || (session.mayWrite && isInIt(session, fight)))) played.add(number);
  if (fight && played.has(number)) return h("div.column.narrow.own-move", askedOfMe(session), moveCard(session, fight));
  const isPlayed = (who) => session.members.some(({ characters }) => characters.includes(who));
  // A chat program opens links in a browser of its own, which holds no seat.
  return (
    open &&
    session.token === undefined &&
    fight.combatants.some(({ id }) => isPlayed(id)) &&
    h("div.unseated", note("plain", h("p", t("If you play in this fight, open your personal link in this browser to make your move."))))
  );
}
