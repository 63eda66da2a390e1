// What was chosen rather than rolled, with the odds that the party faced at the set-up and each reinforcement.

import { choiceName } from "../games/words.js";
import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { percent, realTime, t } from "../kit/language.js";
import { badge, button, card, failure, fold, named, quoted } from "../kit/parts.js";
import { forecast } from "../table/odds.js";
import { eventLink } from "../table/steps.js";

// With one person typing for all, these are most of the list, and would bury the rest.
const ROUTINE = ["move_for_player", "delegated_move", "pass", "turn_skipped"];

export function choices(session, fight, steps) {
  const chosen = steps.filter(({ choice }) => choice);
  const path = `fights/${fight.number}/odds`;
  const version = chosen.filter(({ choice }) => ["set_up", "reinforce"].includes(choice)).length;
  const odds = version ? session.read(path, { version, fetch: () => session.api.all(path) }) : {};
  const line = (step) => {
    const then = odds.data?.find(({ n }) => n === step.n);
    return h(
      "li.entry",
      { key: step.n, class: step.undone && "undone" },
      h(
        "div",
        h("p", h("b", choiceName(step.choice)), " · ", named(step.text), step.undone && [" ", badge(t("Rewound"), "plain", "↶")]),
        step.quote && quoted(step.quote),
        h("p.muted", realTime(step.at), " · ", eventLink(session, step)),
      ),
      then && button([h("b", percent(then.win.share)), " ", t("to win")], () => openDialog(t("The odds at that moment"), () => forecast(then)), { class: "small" }),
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
    routine.length > 0 && fold("routine", `${t("Passes, and moves made for players")} (${routine.length})`, h("ol.entries", routine.map(line))),
  );
}
