// What a fight waits for, and the buttons that answer it.

import { gameOf } from "../games/index.js";
import { purposeName } from "../games/words.js";
import { h } from "../kit/dom.js";
import { text } from "../kit/fields.js";
import { form } from "../kit/form.js";
import { realTime, t, timeOfDay } from "../kit/language.js";
import { deed, named } from "../kit/parts.js";
import { Refusal } from "../link/api.js";
import { abridged, isMyMove, revokedWords } from "./awaited.js";

const MOST_FACE_BUTTONS = 20;

export function waiting(session, fight) {
  const { waiting: wait } = fight;
  const game = gameOf(session);
  const name = (who) =>
    game.fighterName(
      session,
      fight.combatants.find(({ id }) => id === who),
      fight,
    );
  const names = abridged(wait.who, name);
  const forDice = {
    faces: () => [
      t("Roll a d{sides}: {purpose}", { sides: wait.sides, purpose: purposeName(wait.purpose) }),
      wait.candidates.length
        ? `${wait.candidates.map((who, index) => `${index + 1} = ${name(who)}`).join(", ")}.`
        : game.faceMeanings(fight),
    ],
    cut: () => [
      t("Waiting for a player to cut the dice."),
      session.cuts
        ? t("This page does that by itself.")
        : session.outbox
          ? t("This page does not cut while it doubts the campaign's past.")
          : t("Any player's open page does that by itself. A moderator cannot."),
    ],
    beacon: () => [t("Waiting for round {round} of the public beacon.", wait), beaconTrouble(wait)],
  }[wait.for];
  const [question, detail] = forDice ? forDice() : game.question(session, fight, name);
  const mine = isMyMove(session, fight);
  // Enemies do not move by themselves.
  const forModerator = !session.moderates && wait.who.every((who) => !session.sheet(who));
  const awaited = [
    names && (forModerator ? t("Waiting for the moderator.") : t("Waiting for {names}.", { names })),
    revokedWords(session, fight),
    wait.due && t("Until {time}.", { time: realTime(wait.due) }),
  ]
    .filter(Boolean)
    .join(" ");
  return h(
    "div.prompt",
    { class: mine && "mine", tabindex: -1, "data-refuge": true },
    h(
      "div.question",
      { role: "status" },
      mine && h("p.eyebrow", t("Your move")),
      h("p.question-text", named(question)),
      detail && h("p.muted", named(detail)),
    ),
    wait.for === "faces"
      ? session.actsFor(wait.who[0]) && faces(session, fight)
      : fight.moves.length > 0 && game.decisions(session, fight),
    // Under the buttons, which would otherwise move up as others answer.
    h("p.muted.awaited", { role: "status" }, awaited && named(awaited)),
  );
}

function beaconTrouble({ trouble, round_time }) {
  if (trouble === "certificate")
    return t("The server does not trust the certificate of the beacon's relay. Tell the host. The throw keeps waiting.");
  if (trouble === "lying") return t("The beacon's relay gave a false number. The throw keeps waiting.");
  return trouble
    ? t("The beacon's relay does not answer in time. The throw keeps waiting.")
    : t("It is due at {time}.", { time: timeOfDay(round_time) });
}

function faces(session, fight) {
  const { sides, label } = fight.waiting;
  // The form is kept from die to die, for the focus. Once its line was refused, the next die gets a new one.
  const line = (session.picked[`faces ${fight.number}`] ??= { key: 0 });
  if (line.refusedAt && line.refusedAt !== label) Object.assign(line, { key: line.key + 1, refusedAt: null });
  const send = async ({ faces: typed }) => {
    line.refusedAt = null;
    try {
      if (!/^[\s,;]*\d[\d\s,;]*$/.test(typed))
        throw new Refusal(422, { fields: { faces: [t("Type numbers, with spaces between them.")] } });
      await session.act(fight, "faces", { faces: typed.match(/\d+/g).map(Number) });
    } catch (refusal) {
      line.refusedAt = label;
      throw refusal;
    }
  };
  return [
    sides <= MOST_FACE_BUTTONS &&
      h(
        "div.faces",
        { role: "group", "aria-label": t("The face that you rolled") },
        Array.from({ length: sides }, (_, index) =>
          deed(index + 1, () => session.act(fight, "faces", { faces: [index + 1] }), { key: index }),
        ),
      ),
    form(
      `faces ${fight.number} ${line.key}`,
      text("faces", t("Or type several faces, in the order in which they fall"), {
        required: true,
        placeholder: "3 7 10",
      }),
      { submit: t("Enter"), send, inline: true },
    ),
  ];
}
