// Looking back: the fights, the log, and everyone's luck.

import { fightTitle, outcomeBadge } from "../games/words.js";
import { h } from "../kit/dom.js";
import { language, listed, number, percent, t, tn } from "../kit/language.js";
import { awaited, badge, button, card, empty, grid, named } from "../kit/parts.js";
import { replayAddress, stepList } from "../play/steps.js";
import { searchBox, searched } from "./searching.js";

/** A list that is read from its newest end, a page at a time, so that its length costs nothing. */
export function paged(session, path, cursor, draw) {
  const trail = session.picked[path] ?? [];
  return awaited(session.read(trail.length ? `${path}&${cursor}=${trail.at(-1)}` : path), ({ items, next }) => [
    draw(items),
    (next || trail.length > 0) &&
      h(
        "div.actions",
        trail.length > 0 && button(t("Newer"), () => session.pick(path, trail.slice(0, -1)), { key: "newer" }),
        next && button(t("Older"), () => session.pick(path, [...trail, next]), { key: "older" }),
      ),
  ]);
}

export function fights(session) {
  const line = (fight) => {
    const party = fight.combatants.filter(({ side }) => side === "party");
    const [names, foes] = [listed(party.map(({ name }) => name)), session.game.foeCount(fight)];
    return h(
      "li.entry",
      { key: fight.number },
      h(
        "div",
        h("a.entry-title", { href: replayAddress(session, fight.number) }, named(fightTitle(fight))),
        h(
          "p.muted",
          named(foes ? t("{party} against {foes}", { party: names, foes }) : names),
          " · ",
          tn("{n} round", "{n} rounds", fight.round),
        ),
      ),
      outcomeBadge(fight.status),
    );
  };
  const none = () => empty(t("No fights yet"), t("Each fight gets a replay that anyone can step through."));
  return card(
    "fights",
    t("Fights"),
    null,
    paged(session, "fights?order=newest&limit=20", "after", (items) =>
      items.length ? h("ul.entries", items.map(line)) : none(),
    ),
  );
}

export const log = (session) =>
  card(
    "log",
    t("The log, newest first"),
    null,
    searchBox(session),
    paged(session, `story?lang=${language}&limit=100${searched(session)}`, "before", (steps) =>
      steps.length ? stepList(session, steps) : empty(t("Nothing found"), t("Try fewer words, or other filters.")),
    ),
  );

export function luck(session, path, version) {
  const figure = ({ count, actual, expected }) =>
    count ? t("{actual} of {count}, expected {expected}", { actual, count, expected: number(expected) }) : "–";
  const line = ({ name, rolls, targeted, unusual }) => [
    named(name),
    figure(rolls),
    figure(targeted),
    percent(Math.min(rolls.p_adjusted, targeted.p_adjusted)),
    unusual ? badge(t("Unusual"), "warn", "!") : t("Ordinary"),
  ];
  const report = ({ characters }) =>
    characters.length
      ? [
          grid(
            t("Luck"),
            [t("Name"), t("Rolls that succeeded"), t("Picked as the target"), t("Chance of such luck"), t("Verdict")],
            characters.map(line),
            { stacked: true },
          ),
          h(
            "p.hint",
            t(
              "The chance is how often fair dice give someone in a group of this size luck at least as odd, good or bad. Below 5% it is called unusual, which fair dice also manage up to one time in twenty. Luck proves nothing either way.",
            ),
          ),
        ]
      : empty(t("No dice have fallen yet"));
  return card("luck", t("Do the dice hate me?"), null, awaited(session.read(path, { version }), report));
}
