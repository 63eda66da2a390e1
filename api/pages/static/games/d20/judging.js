// What a moderator decides about leaving a d20 fight: judging a flight (D22), and withdrawing someone (D23).

import { ask } from "../../kit/dialog.js";
import { choice, reason, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { badge, button } from "../../kit/parts.js";
import { fighterName } from "./words.js";

export const judgedBadges = ({ judged }) =>
  judged && [
    judged.flight === "allowed" && badge(t("May flee"), "good"),
    judged.flight === "forbidden" && badge(t("Cannot flee"), "warn"),
    judged.cost !== null && badge(t("Flight costs {cost}", judged)),
  ];

export function judgingTools(session, fight, write) {
  if (fight.version === 1) return [];
  const options = (among) => among.map((one) => [one.id, fighterName(session, one, fight)]);
  const party = fight.combatants.filter(({ side, status }) => side === "party" && status !== "fled");
  const runners = fight.combatants.filter(
    ({ side, intelligent, status }) => (side === "party" || intelligent) && !["fled", "dead"].includes(status),
  );
  const judgement = () => [
    choice("who", t("Who"), [["", t("The whole party")], ...options(runners)]),
    choice("flight", t("Flight"), [
      ["allowed", t("Allowed, whatever D12 says")],
      ["forbidden", t("Forbidden")],
      ["by_the_rules", t("By the rules")],
    ]),
    whole("cost", t("Cost in endurance"), { placeholder: t("as usual") }),
    reason(),
  ];
  const spared = party.filter((one) => party.some((other) => other !== one && other.status === "able"));
  return [
    button(t("Judge a flight"), () =>
      ask(t("Judge a flight"), judgement(), { submit: t("Save"), send: write("judge_flight") }),
    ),
    fight.waiting.for === "action" &&
      spared.length > 0 &&
      button(t("Withdraw someone"), () =>
        ask(t("Withdraw someone"), [choice("who", t("Who"), options(spared)), reason()], {
          submit: t("Withdraw"),
          send: write("withdraw"),
        }),
      ),
  ];
}
