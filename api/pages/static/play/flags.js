// The flags that stand on a player's own character, and the button that acknowledges them.

import { h } from "../kit/dom.js";
import { t, tn } from "../kit/language.js";
import { deed, note } from "../kit/parts.js";
import { isLiving } from "./party.js";
import { eventLink } from "./steps.js";

const counted = ({ kind, count }) =>
  ({
    rewind: tn("{n} rewind", "{n} rewinds", count),
    abandoned: tn("{n} fight ended early", "{n} fights ended early", count),
    ruling: tn("{n} change by hand", "{n} changes by hand", count),
    steered: tn("{n} choice by the moderator", "{n} choices by the moderator", count),
    timed_out: tn("{n} time limit passed", "{n} time limits passed", count),
    played_by_another: tn("{n} move by somebody else", "{n} moves by somebody else", count),
    seat_changed: tn("{n} change of player or link", "{n} changes of player or link", count),
    restored: tn("{n} restore or move", "{n} restores or moves", count),
    witness_dropped: tn("{n} witness dropped", "{n} witnesses dropped", count),
  })[kind] ?? `${count} × ${kind}`;

export function standingFlags(session, sheet) {
  const { id, flags = [] } = sheet;
  if (!flags.length || !session.mayWrite || session.you.role !== "player" || !session.you.characters.includes(id)) return false;
  // Only as far as what is shown here, so that a flag which is still on its way stays.
  const through = Math.max(...flags.map(({ n }) => n));
  const latest = `${t("The latest:")} `;
  const list = h(
    "ul",
    flags.map((flag) =>
      h("li", { key: flag.kind }, counted(flag), " · ", flag.count > 1 && latest, eventLink(session, flag)),
    ),
  );
  // No later fight will show these, so there is nothing to acknowledge.
  if (!isLiving(sheet)) return note("warn", h("p", t("These choices were allowed, and could have changed the outcome:")), list);
  return note(
    "warn",
    h("p", t("These choices were allowed. Each later fight's verdict shows them, until you have seen them:")),
    list,
    flags.some(({ kind }) => kind === "seat_changed")
      ? h("p", t("After a change of player or link, they stay until you have played this character in a fight."))
      : deed(t("I have seen these"), () => session.write(`characters/${id}/acknowledge`, { through })),
  );
}
