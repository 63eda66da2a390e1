// The choices that can stand in for loaded dice: one counted line for each character, which opens to the particulars.

import { h } from "../kit/dom.js";
import { colon, realTime, t, tn } from "../kit/language.js";
import { named, quoted } from "../kit/parts.js";
import { eventLink } from "../play/steps.js";
import { changeList } from "./changes.js";

function particulars(session, steps, flag) {
  const step = steps.find(({ n }) => n === flag.n);
  const member = session.members.find(({ id }) => id === flag.by);
  return h(
    "li",
    { key: flag.kind },
    h(
      "p",
      h("b", flag.counted),
      flag.earlier > 0 && [" · ", t("{count} from before this fight", { count: flag.earlier })],
    ),
    h(
      "p.muted",
      flag.count > 1 && [t("The latest:"), " "],
      eventLink(session, { n: flag.n, fight: step?.fight }),
      member && [" · ", named(session.memberName(member.id))],
      flag.time > 0 && [" · ", realTime(flag.time)],
    ),
    step?.command && h("p", named(step.text)),
    changeList(flag.changed),
    flag.reason && quoted(flag.reason),
  );
}

export function flagLines(session, audit, steps) {
  const byCharacter = new Map();
  for (const flag of audit.flags) byCharacter.set(flag.character, [...(byCharacter.get(flag.character) ?? []), flag]);
  const own = (who) => Number(session.you?.characters.includes(who) ?? false);
  const line = ([who, flags]) => {
    // Nobody's move clears the flags of a character who has no player, so their age matters.
    const ago = flags[0].player ? 0 : Math.min(...flags.map(({ fights_ago }) => fights_ago));
    const stale = ago > 0 && flags.every(({ earlier, count }) => earlier === count);
    return h(
      "details.flag",
      { key: who },
      h(
        "summary",
        h("b", named(flags[0].name)),
        colon(),
        flags.map((flag) => flag.counted).join(", "),
        stale && ` (${tn("the latest {n} fight ago", "the latest {n} fights ago", ago)})`,
      ),
      h(
        "ul.particulars",
        flags.map((flag) => particulars(session, steps, flag)),
      ),
      h("p", h("a", { href: `/c/${session.id}#${who}` }, t("Their sheet and history"))),
    );
  };
  const delegate = ({ character, member }) =>
    h(
      "p.muted",
      named(
        t("{member} moved for {name}, at their player's wish.", {
          member: session.memberName(member),
          name: audit.names[character] ?? session.sheet(character).name,
        }),
      ),
    );
  return h(
    "div.flags",
    byCharacter.size > 0
      ? h("p.muted", t("These choices were allowed, and could have changed the outcome:"))
      : audit.ok && h("p.muted", t("No choice is flagged for anyone.")),
    [...byCharacter].sort(([a], [b]) => own(b) - own(a)).map(line),
    audit.delegates.map(delegate),
  );
}
