// What is said or decided about a rescue, and the hours of a bite.

import { ask } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { choice, prose, whole } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { duration, t } from "../../kit/language.js";
import { button } from "../../kit/parts.js";
import { moveButton } from "../moves.js";
import { nameIn } from "../words.js";

export function describedRescue(session, fight, rescuers) {
  const fields = [
    choice(
      "who",
      t("Who"),
      rescuers.map((who) => [who, nameIn(fight, who)]),
    ),
    prose("text", t("What happens"), { required: true, hint: t("Everyone sees it in the log.") }),
  ];
  const send = (values) => session.act(fight, "rescue", values);
  return button(t("Describe a rescue"), () => ask(t("Describe a rescue"), fields, { submit: t("Step in"), send }));
}

export const QUESTIONS = {
  judge_rescue: (waiting, name) => [
    t("The moderator decides whether {who} rescues {target}.", { who: name(waiting.rescuer), target: name(waiting.target) }),
    waiting.text,
  ],
  bite_hours: ({ bitten, target, suggested }, name) => [
    bitten
      ? t("{who} is bitten. The moderator decides how much time is left.", { who: name(target) })
      : t("Before the secret check, the moderator decides how long a bite would leave {who}.", { who: name(target) }),
    t("By the formula: {time}", { time: duration(suggested * 60) }),
  ],
};

function verdicts(session, fight) {
  const offer = (saved, label, kind) =>
    moveButton(
      session,
      fight,
      fight.moves.find(({ body }) => body.saved === saved),
      label,
      { kind },
    );
  return h(
    "div.moves",
    offer(true, t("The rescue succeeds"), "strong"),
    offer(false, t("The rescue fails"), "strong"),
    offer(undefined, t("Let the die decide")),
  );
}

const hours = (session, fight) =>
  form(
    `bite ${fight.number} ${fight.round} ${fight.waiting.target} ${fight.waiting.suggested}`,
    whole("hours", t("Hours"), { value: fight.waiting.suggested, min: 1 }),
    {
      submit: t("Set the hours"),
      send: (values) => session.act(fight, "bite_hours", { who: fight.waiting.target, ...values }),
      inline: true,
    },
  );

export const DECISIONS = { judge_rescue: verdicts, bite_hours: hours };
