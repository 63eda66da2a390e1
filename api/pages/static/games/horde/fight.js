// A horde fight on the pages: the horde, the decisions, and telling the story.

import { ask } from "../../kit/dialog.js";
import { h, svg } from "../../kit/dom.js";
import { choice, prose, reason, row, whole } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { number, t, tn } from "../../kit/language.js";
import { badge, button, fold, named } from "../../kit/parts.js";
import { moveButton } from "../moves.js";
import { nameIn } from "../words.js";
import { DECISIONS, describedRescue, QUESTIONS } from "./judging.js";

const MOST_MARKS = 60;

/** One mark a zombie: filled while it walks, crossed out once it is dead. */
const marks = (left, killed) =>
  left + killed <= MOST_MARKS &&
  h(
    "div.marks",
    { "aria-hidden": "true" },
    Array.from({ length: left + killed }, (_, index) =>
      svg(
        "svg",
        { viewBox: "0 0 12 12" },
        index < left ? svg("circle", { cx: 6, cy: 6, r: 4.5 }) : svg("path", { d: "M3 3l6 6M9 3l-6 6" }),
      ),
    ),
  );

export const foes = (fight) =>
  fight.against === "zombies" &&
  h(
    "div.crowd",
    h("p.crowd-count", h("b", number(fight.zombies)), " ", tn("zombie left", "zombies left", fight.zombies)),
    marks(fight.zombies, fight.killed),
    (fight.groups ?? []).map((group) =>
      h(
        "p.muted",
        `${group.count} × `,
        named(group.name ?? t("Zombie")),
        " · ",
        t("attack {attack}, stamina {stamina}", group),
      ),
    ),
    fight.wound > 0 &&
      h(
        "p.muted",
        t("The next one has {left} of {full} stamina.", {
          left: fight.groups[0].stamina - fight.wound,
          full: fight.groups[0].stamina,
        }),
      ),
    fight.zombie_defence > 0 && h("p.muted", `${t("The horde's defence")} · ${fight.zombie_defence}`),
    fight.standoff && badge(t("Standoff"), "warn"),
  );

export const foeCount = (fight) =>
  fight.against === "zombies"
    ? fight.zombies + fight.killed
    : fight.combatants.filter(({ side }) => side !== "party").length;

export const question = (session, { waiting }, name) =>
  QUESTIONS[waiting.for]?.(waiting, name) ??
  (waiting.for === "advance"
    ? [session.moderates ? t("Ready for the next round.") : t("Waiting for the moderator.")]
    : [
        t("{name} is about to lose {attack} stamina. Who steps in?", { ...waiting, name: name(waiting.target) }),
        t("Whoever tries and fails becomes the target."),
      ]);

/** Zombies are counted through their groups. */
export function faceMeanings({ waiting, groups = [] }) {
  if (waiting.purpose !== "attacker") return null;
  let last = 0;
  const span = ({ count }) => (count > 1 ? `${last + 1}–${(last += count)}` : (last += count));
  const who = (group) => `${group.name ?? t("Zombie")} (${t("attack {attack}, stamina {stamina}", group)})`;
  return `${groups.map((group) => `${span(group)} = ${who(group)}`).join(", ")}.`;
}

export const oddsWords = (move, chance) => ({ saved: t("{chance} to succeed", { chance }) });

export function decisions(session, fight) {
  if (DECISIONS[fight.waiting.for]) return session.moderates && DECISIONS[fight.waiting.for](session, fight);
  const legal = fight.moves.filter(
    (move) => !move.refused && (move.who ? session.actsFor(move.who) : session.moderates),
  );
  const find = (action, who = null) => legal.find((move) => move.action === action && move.who === who);
  const offer = (label, move, kind) => move && moveButton(session, fight, move, label, { kind });
  if (fight.waiting.for === "advance") {
    const round = fight.round + (fight.waiting.resumes ? 0 : 1);
    return h("div.moves", offer(t("Play round {round}", { round }), find("advance"), "primary"));
  }
  const ordered = fight.combatants.some(({ id, rescue }) => rescue === "ask_first" && fight.waiting.who.includes(id));
  const passing = ordered ? t("Stop waiting") : t("Nobody steps in");
  const rescuer = (who) =>
    h(
      "div.rescuer",
      { key: who, role: "group", "aria-label": nameIn(fight, who) },
      h("b", named(nameIn(fight, who))),
      offer(t("Step in"), find("rescue", who), "strong"),
      offer(t("Stay back"), find("decline", who)),
    );
  const able = fight.version > 1 ? legal.filter(({ action }) => action === "rescue").map(({ who }) => who) : [];
  return [
    h("div.rescuers", [...new Set(legal.map(({ who }) => who).filter(Boolean))].map(rescuer)),
    h("div.moves", offer(passing, find("pass")), able.length > 0 && describedRescue(session, fight, able)),
  ];
}

/** H18: between rounds, and not the last able member of a side. */
function withdrawable({ waiting, combatants }) {
  if (waiting.for !== "advance" || waiting.resumes) return [];
  return combatants.filter((one) =>
    combatants.some((other) => other !== one && other.side === one.side && other.status === "able"),
  );
}

export const fightTools = (session, fight, write) => [
  withdrawable(fight).length > 0 &&
    button(t("Withdraw someone"), () =>
      ask(
        t("Withdraw someone"),
        [
          choice(
            "who",
            t("Who"),
            withdrawable(fight).map(({ id, name }) => [id, name]),
          ),
          reason(),
        ],
        {
          submit: t("Withdraw"),
          send: write("withdraw"),
        },
      ),
    ),
];

/** H19: it changes no number, and may go on after the fight's end. */
export function story(session, fight) {
  const tellers = fight.combatants.filter(({ id }) => session.actsFor(id)).map(({ id, name }) => [id, name]);
  if (!tellers.length) return null;
  const send = (action) => (values) => session.act(fight, action, values);
  const sides = { party: t("Party"), opponents: t("Opponents") };
  return fold(
    "story",
    t("Tell the story"),
    Object.entries(fight.story).map(([side, tale]) =>
      h(
        "p.muted",
        `${sides[side]} · `,
        t("Released so far: {may_hit} to attack, {may_kill} of them to kill. Claims beyond that miss.", tale),
      ),
    ),
    session.moderates &&
      form(
        `release ${fight.number}`,
        row(
          fight.story.opponents && choice("to", t("Side"), Object.entries(sides)),
          whole("attack", t("To attack"), { value: 0, blank: 0 }),
          whole("kill", t("To kill"), { value: 0, blank: 0 }),
        ),
        { submit: t("Release enemies"), send: send("release"), inline: true },
      ),
    form(
      `narrate ${fight.number}`,
      [
        prose("text", t("What happens"), { required: true }),
        row(
          choice("who", t("Told for"), session.moderates ? [["", t("The moderator")], ...tellers] : tellers),
          whole("hits", t("Hits"), { value: 0, blank: 0 }),
          whole("kills", t("Kills"), { value: 0, blank: 0 }),
        ),
      ],
      { submit: t("Narrate"), send: send("narrate") },
    ),
  );
}
