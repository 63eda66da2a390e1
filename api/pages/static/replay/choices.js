// What was chosen rather than rolled, with the odds that the party faced at the set-up and each reinforcement.

import { choiceName } from "../games/words.js";
import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { percent, realTime, t } from "../kit/language.js";
import { badge, button, card, failure, fold, named, quoted } from "../kit/parts.js";
import { forecast } from "../play/odds.js";
import { eventLink } from "../play/steps.js";
import { changeList } from "./changes.js";

// With one person typing for all, these are most of the list, and would bury the rest.
const ROUTINE = ["move_for_player", "delegated_move", "pass", "turn_skipped"];
const AT_ODDS = ["set_up", "reinforce"];
// Their own sentence says only that there was one.
const SPELLED_OUT = ["set_up", "reinforce", "ruling", "enemy_ruling", "place"];

function outcome(steps, command) {
  const after = steps.slice(steps.indexOf(command) + 1, steps.indexOf(command) + 20);
  const end = after.findIndex((step) => step.command);
  return after
    .slice(0, end < 0 ? undefined : end)
    .filter(({ bookkeeping, tone }) => !bookkeeping && tone !== "heading")
    .slice(0, 4)
    .map(({ text }) => text)
    .join(" ");
}

export function choices(session, fight, steps, audit) {
  const chosen = steps.filter(({ choice }) => choice);
  const path = `fights/${fight.number}/odds`;
  const version = chosen.filter(({ choice }) => AT_ODDS.includes(choice)).length;
  const odds = version ? session.read(path, { version, fetch: () => session.api.all(path) }) : {};
  const changed = new Map(audit?.discretion.map((one) => [one.n, one.changed]));
  const overThrows = new Set(audit?.discretion.filter((one) => one.over_waiting_throw).map(({ n }) => n));
  const line = (step) => {
    const then = odds.data?.find(({ n }) => n === step.n);
    return h(
      "li.entry",
      { key: step.n, class: step.undone && "undone" },
      h(
        "div",
        h(
          "p",
          h("b", choiceName(step.choice)),
          " · ",
          named(step.text),
          step.undone && [" ", badge(t("Rewound"), "plain", "↶")],
        ),
        SPELLED_OUT.includes(step.choice) && h("p", named(outcome(steps, step))),
        changeList(changed.get(step.n) ?? []),
        overThrows.has(step.n) && badge(t("While a throw was waiting"), "warn", "!"),
        step.quote && quoted(step.quote),
        h("p.muted", realTime(step.at), " · ", eventLink(session, step)),
      ),
      then &&
        button(
          [h("b", percent(then.win.share)), " ", t("to win")],
          () => openDialog(t("The odds at that moment"), () => forecast(then)),
          { class: "small" },
        ),
      !then && odds.pending && AT_ODDS.includes(step.choice) && h("span.loading", t("Playing it through…")),
    );
  };
  const routine = chosen.filter(({ choice }) => ROUTINE.includes(choice));
  return card(
    "choices",
    t("Chosen, not rolled"),
    null,
    h("p.muted", t("No audit can judge these. They are listed so that you can.")),
    odds.error && failure(odds.error, odds.retry),
    h("ol.entries", chosen.filter(({ choice }) => !ROUTINE.includes(choice)).map(line)),
    routine.length > 0 &&
      fold(
        "routine",
        `${t("Passes, and moves made for players")} (${routine.length})`,
        h("ol.entries", routine.map(line)),
      ),
  );
}
