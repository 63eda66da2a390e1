// A witnessed fight: whom it waits for, and what the moderator is told before going on without them.

import { seenWords } from "../campaign/witnesses.js";
import { latest } from "../games/moves.js";
import { h } from "../kit/dom.js";
import { choice, reason } from "../kit/fields.js";
import { listed, t, tn } from "../kit/language.js";
import { named } from "../kit/parts.js";

export function witnessWait(session, { waiting: { who } }) {
  const names = listed(who.map((id) => session.memberName(id)));
  const question = tn("Waiting for the witness {names}.", "Waiting for the witnesses {names}.", who.length, { names });
  return h(
    "div.prompt",
    { tabindex: -1, "data-refuge": true },
    h(
      "div.question",
      { role: "status" },
      h("p.question-text", named(question)),
      h("p.muted", named(who.map((id) => seenWords(session, id)).join(" "))),
    ),
  );
}

export const serving = (fight) => (fight.witnesses ?? []).filter(({ dropped }) => !dropped);

export const dropFields = (session, fight) => [
  choice(
    "member",
    t("Witness"),
    serving(fight).map(({ member }) => [member, session.memberName(member)]),
    { value: fight.waiting?.for === "witness" && fight.waiting.who[0] },
  ),
  reason(),
];

/** A form's `warn`, for dropping a witness, a rewind or an end. It follows the fight while the dialog is open. */
export function verdictWarning(session, fight, { drops = false } = {}) {
  if (!serving(fight).length) return undefined;
  const words = () => {
    const { waiting } = latest(session, fight);
    if (waiting?.for === "witness" && waiting.throw)
      return t(
        "A throw is waiting, and this gives it up. No witness will vouch for this fight: every verdict will say that the host could have chosen the dice. If the witness comes back first, nothing is lost.",
      );
    return drops
      ? t("This witness will no longer vouch for this fight. Players who trust no other are told that the host could have chosen the dice.")
      : t("No throw is waiting, so the witnesses still vouch for the throws so far. The verdict flags this choice.");
  };
  return () => ({ warnings: [words()] });
}
