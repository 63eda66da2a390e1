// Turns flags into one counted line for each character, which opens to the values before and after.

let ownCharacter = "";

const parted = (separator, parts) => parts.filter(Boolean).flatMap((part) => [separator, part]).slice(1);

/** A fight's own proof has no members' names, so it can give only their roles and numbers. */
function nameOf(audit, id) {
  if (Object.hasOwn(audit.names, id)) return element("bdi", "", audit.names[id]);
  if (id === "m1" && audit.discretion.some(({ by, role }) => by === id && role === "moderator")) return t("The moderator");
  return /^m\d+$/.test(id) ? t("Member #{n}", { n: id.slice(1) }) : t("The server");
}

const changeRows = ({ changed }) => changed.map((told) => element("p", "change", element("bdi", "", told)));

const particulars = (audit, flag) =>
  element(
    "div",
    "particulars",
    element("p", "", ...parted(" · ", [element("strong", "", flag.counted), flag.earlier && t("{count} from before this fight", { count: flag.earlier })])),
    facts(flag.count > 1 ? t("The latest: event {n}", flag) : t("Event {n}", flag), flag.by && nameOf(audit, flag.by), flag.time && utc(flag.time)),
    ...changeRows(flag),
    flag.reason && element("p", "", typed(flag.reason)),
  );

/** `of` is the audit, or one of its fights. */
function flagLines(audit, of) {
  const lines = [...Map.groupBy(of.flags, (flag) => flag.character)].map(([who, flags]) => {
    const name = element("strong", "", element("bdi", "", flags[0].name));
    const summary = element("summary", "", name, t("{what}: {value}", { what: "", value: "" }), ...parted(", ", flags.map((flag) => flag.counted)));
    // Nobody's move clears the flags of a character who has no player, so their age matters.
    const old = !flags[0].player && flags.every(({ earlier, count }) => earlier === count);
    const ago = Math.min(...flags.map((flag) => flag.fights_ago));
    if (old && ago) summary.append(" (", tn("the latest {n} fight ago", "the latest {n} fights ago", ago), ")");
    const line = element("details", "flag", summary);
    line.addEventListener("toggle", () => line.append(...flags.map((flag) => particulars(audit, flag))), { once: true });
    return [who === ownCharacter, line];
  });
  const delegates = of.delegates.map(({ sentence }) => element("p", "hint", element("bdi", "", sentence)));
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
  const lead = names.size ? t("These choices were allowed, and could have changed the outcome:") : audit.ok && t("No choice is flagged for anyone.");
  return element(
    "section",
    "flags",
    lead && element("p", "hint", lead),
    lines,
    names.size > 1 && element("label", "hint", t("Your character"), " ", own),
  );
}
