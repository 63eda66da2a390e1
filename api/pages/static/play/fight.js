// A fight on the table: what it waits for, how the sides stand, and what has just happened.

import { openDispute } from "../campaign/disputes.js";
import { gameOf } from "../games/index.js";
import { fightTitle, isLeftBehind, outcomeBadge, spaced, statusBadge } from "../games/words.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { badge, button, card, fold, named } from "../kit/parts.js";
import { moderatorsTools } from "./moderating.js";
import { biteBadge, poolBar, poolFigure } from "./party.js";
import { postButton } from "./posts.js";
import { replayAddress, stepList } from "./steps.js";
import { waiting } from "./waiting.js";
import { witnessWait } from "./witnessing.js";

const [FEWEST_STEPS, MOST_STEPS] = [6, 16];
const CROWD = 12;

export const fightCard = (session, fight) =>
  headed(
    fight,
    links(session, fight),
    prompt(session, fight),
    h("div.halves", sides(session, fight), latest(session, fight)),
    gameOf(session).story(session, fight),
    tools(session, fight),
  );

/** The first half of a fight's card, for a page that puts something else before the rest. */
export const moveCard = (session, fight) => headed(fight, null, prompt(session, fight), latest(session, fight));

export const sidesCard = (session, fight) =>
  card(
    `sides ${fight.number}`,
    t("How fight {number} stands", fight),
    links(session, fight),
    sides(session, fight),
    gameOf(session).story(session, fight),
    tools(session, fight),
  );

const headed = (fight, actions, ...content) =>
  card(
    `fight ${fight.number}`,
    [
      named(fightTitle(fight)),
      fight.status === "open" && fight.round > 0 && h("span.muted", " · ", t("Round {round}", fight)),
      " ",
      outcomeBadge(fight.status),
    ],
    actions,
    content,
  );

const links = (session, fight) => [
  postButton(session, fight, "small"),
  h("a.button.small", { href: replayAddress(session, fight.number) }, t("Replay")),
];

const prompt = (session, fight) =>
  fight.status === "open" && (fight.waiting.for === "witness" ? witnessWait : waiting)(session, fight);

const tools = (session, fight) =>
  h(
    "div.actions.tools",
    session.moderates
      ? moderatorsTools(session, fight)
      : session.mayWrite && button(t("Dispute this fight"), () => openDispute(session, fight.number)),
  );

function sides(session, fight) {
  const game = gameOf(session);
  const diedSince = (one) => one.status !== "dead" && session.sheet(one.id)?.status === "dead";
  const line = (one) =>
    h(
      "li.fighter",
      { key: one.id, class: diedSince(one) ? "dead" : one.status },
      h("p.pool-line", h("b", named(game.fighterName(session, one, fight))), poolFigure(one.pool)),
      poolBar(one.pool),
      h(
        "p.badges",
        one.status === "able" && h("span.muted", game.briefly(session, one, fight)),
        isLeftBehind(fight.status, one) ? outcomeBadge("left_behind") : statusBadge(one.status),
        diedSince(one) && badge(t("Has died since"), "bad", "†"),
        game.conditions(one),
        biteBadge(session, one.id),
      ),
    );
  const side = (name, title) => {
    const all = fight.combatants.filter((one) => one.side === name);
    const shown = new Set(name === "enemies" ? all.filter(({ status }) => status === "able").slice(0, CROWD) : all);
    const others = all.filter((one) => !shown.has(one));
    return (
      all.length > 0 &&
      h(
        "div.side",
        { key: name },
        h("h3", title),
        h("ul.fighters", [...shown].map(line)),
        others.length > 0 &&
          fold("others", `${t("The others")} (${others.length})`, h("ul.fighters", others.map(line))),
      )
    );
  };
  const titles = { party: t("Party"), opponents: t("Opponents"), enemies: t("Enemies") };
  const names = new Set([...Object.keys(titles), ...fight.combatants.map((one) => one.side)]);
  return h(
    "div.column",
    game.foes(fight),
    [...names].map((name) => side(name, titles[name] ?? spaced(name))),
  );
}

function latest(session, fight) {
  const own = session.latest.filter((step) => step.fight === fight.number && !step.undone);
  const told = own.filter(({ bookkeeping }) => !bookkeeping);
  const command = own.find((step) => step.command)?.n ?? 0;
  const ofLastCommand = told.filter(({ n }) => n >= command).length;
  const steps = told.slice(0, Math.min(Math.max(ofLastCommand, FEWEST_STEPS), MOST_STEPS)).reverse();
  return h(
    "div.latest",
    h("h3", t("What just happened")),
    steps.length ? stepList(session, steps) : h("p.muted", t("The replay tells it all.")),
  );
}
