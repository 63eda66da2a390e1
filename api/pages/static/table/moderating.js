// What a moderator can do to a fight: reinforce it, limit its waits, rewind it, end it.

import { waitField } from "../campaign/settings.js";
import { gameOf } from "../games/index.js";
import { latest } from "../games/moves.js";
import { ask } from "../kit/dialog.js";
import { choice, reason, several } from "../kit/fields.js";
import { language, t } from "../kit/language.js";
import { button, deed } from "../kit/parts.js";
import { freeCharacters } from "./set-up.js";

// These only bring the dice for the command before them.
const NO_DECISION = ["cut", "beacon"];

export function moderatorsTools(session, fight) {
  const game = gameOf(session);
  const write = (action) => {
    const send = session.writerOn(() => session.fights.find(({ number }) => number === fight.number)?.size);
    return (values) => send(`fights/${fight.number}/${action}`, values);
  };
  const offer = (title, action, fields, { bodyOf = (values) => values, ...options } = {}) => {
    const open = () => {
      const send = write(action);
      ask(title, options.edits ? fields : fields(), {
        submit: title,
        send: (values) => send(bodyOf(values)),
        ...options,
      });
    };
    return button(title, open, { key: action });
  };
  const arrivals = (values) => ({ ...values, [game.FOES]: values[game.FOES]?.filter(({ count }) => count > 0) });
  const limit = () => waitField("seconds", latest(session, fight).wait_seconds);
  const newcomers = () => {
    const free = freeCharacters(session);
    return [
      game.reinforceFields(session, fight, free),
      free.length > 0 && several("party", t("Joining the party"), free),
      reason(),
    ];
  };
  const playable = fight.moves.length > 0;
  return [
    playable && [
      fight.waiting.for !== "rescue" && offer(t("Reinforce"), "reinforce", newcomers, { bodyOf: arrivals }),
      game.fightTools(session, fight, write),
      offer(t("Time limit"), "deadline", limit, { edits: true }),
    ],
    deed(t("Rewind"), () => rewind(session, fight), { key: "rewind" }),
    fight.status === "open" && offer(t("End the fight"), "end", reason, { danger: true }),
  ];
}

/** Offers to go back to before any command; first, to before the one that made event `n`. */
export async function rewind(session, fight, n = Infinity) {
  const steps = await session.api.all(`fights/${fight.number}/story?lang=${language}`);
  const commands = steps.flatMap((step, index) =>
    step.command && index > 0 && !step.undone && !NO_DECISION.includes(step.command)
      ? [{ ...step, to: steps[index - 1].n, led: steps.slice(index, index + 12).find((one) => !one.bookkeeping) }]
      : [],
  );
  const options = commands.reverse().map((one) => [one.to, `#${one.n} · ${(one.led ?? one).text}`]);
  const fields = [
    choice("to", t("Back to just before"), options.length ? options : [[fight.size, t("Nothing has happened yet")]], {
      "data-number": true,
      value: commands.find((one) => one.n <= n)?.to,
      hint: t("Nothing is erased, and the same die will show the same face. Only typed faces are asked for again."),
    }),
    reason(),
  ];
  let expect = steps.at(-1).n;
  const send = (values) =>
    session.write(`fights/${fight.number}/rewind`, values, expect).catch((refusal) => {
      if (refusal.code === "stale") expect = session.campaign.size;
      throw refusal;
    });
  ask(t("Rewind"), fields, { submit: t("Rewind"), send });
}
