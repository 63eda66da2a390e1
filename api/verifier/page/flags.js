// Turns flags into one counted line for each character, which opens to the values before and after.

const COUNTED = {
  rewind: ["1 rewind", "{} rewinds"],
  abandoned: ["1 fight ended early", "{} fights ended early"],
  ruling: ["1 change by hand", "{} changes by hand"],
  steered: ["1 choice by the moderator", "{} choices by the moderator"],
  timed_out: ["1 time limit passed", "{} time limits passed"],
  played_by_another: ["1 move by somebody else", "{} moves by somebody else"],
  seat_changed: ["1 change of player or link", "{} changes of player or link"],
  unchecked_secret: ["1 secret check not audited", "{} secret checks not audited"],
};
/** Fields whose values are our own words. Any other text may be a user's, and is never translated. */
const OUR_WORDS = ["role", "fate", "dice", "difficulty", "detail", "reaction", "rescue", "defence_recovery"];
/** These say that something happened to somebody, and have no values. */
const HAPPENINGS = { passed_over: "passed over", target: "left as the target", token: "link replaced", cure: "cured" };
let ownCharacter = "";

const spaced = (word) => say(word.replaceAll("_", " "));
const parted = (separator, parts) => parts.filter(Boolean).flatMap((part) => [separator, part]).slice(1);
const counted = ({ kind, count }) =>
  say(COUNTED[kind]?.[count === 1 ? 0 : 1].replace("{}", count) ?? `${count} × ${kind.replaceAll("_", " ")}`);

/** A fight's own proof has no members' names, so it can give only their numbers. */
function nameOf(audit, id) {
  if (Object.hasOwn(audit.names, id)) return element("bdi", "", audit.names[id]);
  const unnamed = { m: "Member", c: "Character", e: "Enemy" }[id.match(/^([mce])\d+$/)?.[1]];
  return say(unnamed ? `${unnamed} #${id.slice(1)}` : "The server");
}

function fieldValue(audit, field, value) {
  if (value === null) return "–";
  if (typeof value === "boolean") return say(value ? "yes" : "no");
  if (typeof value === "object") {
    const parts = Array.isArray(value)
      ? value.map((one) => fieldValue(audit, "", one))
      : Object.entries(value).map(([name, one]) => element("bdi", "", `${name.replaceAll("_", " ")} `, fieldValue(audit, "", one)));
    return parts.length ? element("span", "", ...parted(", ", parts)) : "–";
  }
  if (["player", "delegate"].includes(field)) return nameOf(audit, value);
  return OUR_WORDS.includes(field) ? spaced(String(value)) : element("bdi", "", String(value));
}

/** A change to anyone but the character `of` says whose it is. */
const changeRows = (audit, changes, of) =>
  changes.map(({ field, before, after, who }) =>
    element(
      "p",
      "change",
      ...(who && who !== of ? [nameOf(audit, who), " · "] : []),
      ...(Object.hasOwn(HAPPENINGS, field)
        ? [say(HAPPENINGS[field])]
        : [spaced(field), ": ", fieldValue(audit, field, before), " → ", fieldValue(audit, field, after)]),
    ),
  );

const particulars = (audit, flag) =>
  element(
    "div",
    "particulars",
    element("p", "", ...parted(" · ", [element("strong", "", counted(flag)), flag.earlier && say(`${flag.earlier} from before this fight`)])),
    facts(say(flag.count > 1 ? `The latest: event ${flag.n}` : `Event ${flag.n}`), flag.by && nameOf(audit, flag.by), flag.time && utc(flag.time)),
    ...changeRows(audit, flag.changes, flag.character),
    flag.reason && element("p", "", typed(flag.reason)),
  );

/** `of` is the audit, or one of its fights. */
function flagLines(audit, of) {
  const lines = [...Map.groupBy(of.flags, (flag) => flag.character)].map(([who, flags]) => {
    const name = element("strong", "", element("bdi", "", flags[0].name));
    const summary = element("summary", "", name, ": ", ...parted(", ", flags.map(counted)));
    // Nobody's move clears the flags of a character who has no player, so their age matters.
    const old = !flags[0].player && flags.every(({ earlier, count }) => earlier === count);
    const ago = Math.min(...flags.map((flag) => flag.fights_ago));
    if (old && ago) summary.append(" (", say(`the latest ${ago} ${ago === 1 ? "fight" : "fights"} ago`), ")");
    const line = element("details", "flag", summary);
    line.addEventListener("toggle", () => line.append(...flags.map((flag) => particulars(audit, flag))), { once: true });
    return [who === ownCharacter, line];
  });
  const delegates = of.delegates.map(({ character, member }) =>
    element("p", "hint", say("Moved by a delegate, at their player's wish"), ": ", nameOf(audit, character), " · ", nameOf(audit, member)),
  );
  return [...lines.sort(([a], [b]) => b - a).map(([, line]) => line), ...delegates];
}

/** A file does not know who reads it, so the reader says whose line comes first. */
function flagsPart(audit) {
  const lines = element("div", "", ...flagLines(audit, audit));
  const names = new Map(audit.flags.map(({ character, name }) => [character, name]));
  const own = element("select", "", new Option("–", ""), ...[...names].map(([who, name]) => new Option(name, who, false, who === ownCharacter)));
  own.onchange = () => {
    ownCharacter = own.value;
    lines.replaceChildren(...flagLines(audit, audit));
  };
  const lead = names.size ? "These choices were allowed, and could have changed the outcome:" : audit.ok && "No choice is flagged for anyone.";
  return element(
    "section",
    "flags",
    lead && element("p", "hint", say(lead)),
    lines,
    names.size > 1 && element("label", "hint", say("Your character"), " ", own),
  );
}
