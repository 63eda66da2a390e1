// Turns a verdict and a fight's steps into elements.

const QUESTIONS = {
  log: "Is the file whole and signed?",
  rules: "Were the rules followed?",
  dice: "Were the dice the committed ones?",
  history: "Is it the past that you were shown?",
};
const SIGNS = { proved: "✓", failed: "✕", unproved: "?" };
const ROWS_AT_ONCE = 50;
/** A saved thread may hold hundreds of receipts with the same fault. */
const MOST_SAID = 3;

const utc = (seconds) => `${new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ")} UTC`;
const typed = (text) => element("q", "typed", element("bdi", "", text));
const facts = (...parts) => element("p", "hint", ...parted(" · ", parts));

/** A long campaign has thousands of rows, so they come some at a time. */
function rows(items, row) {
  const list = element("ul");
  const more = element("button", "", say("Show more"));
  more.onclick = () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + ROWS_AT_ONCE).map((item) => element("li", "", ...row(item))));
    more.hidden = list.children.length === items.length;
  };
  more.onclick();
  return [list, more];
}

const fold = (name, heading, ...content) => element("details", `fold ${name}`, element("summary", "", say(heading)), ...content);
const part = (name, heading, items, row) => items.length > 0 && element("section", name, element("h2", "", say(heading)), ...rows(items, row));
const folded = (name, heading, items, row) => items.length > 0 && fold(name, heading, ...rows(items, row));

function checkRow(check, answer, explained) {
  const sign = element("span", "", `${SIGNS[answer]} `);
  sign.ariaHidden = "true";
  const question = element("h3", "", say(QUESTIONS[check]), " ", element("code", "hint", check));
  const row = element("li", answer, element("p", "answer", sign, say(answer)), question, element("p", "", say(explained)));
  row.id = `check-${check}`;
  return row;
}

const problemRow = ({ message, recorded, expected }) => [
  element("p", "", say(message)),
  (recorded || expected) &&
    element(
      "details",
      "",
      element("summary", "", say("The event itself")),
      ...(recorded ? [element("p", "hint", say("In the file")), element("pre", "", recorded)] : []),
      ...(expected ? [element("p", "hint", say("By the rules")), element("pre", "", expected)] : []),
    ),
];

// A moderator who posts for everyone makes hundreds of these, which must not bury the one ruling.
const isMove = (choice) => ["move_for_player", "delegated_move"].includes(choice.kind);

const choiceRow = (audit, sentences) => (choice) => [
  element("p", "", element("strong", "", spaced(choice.kind)), " ", element("bdi", "", sentences[choice.n]), " ", choice.reason && typed(choice.reason)),
  ...changeRows(audit, choice.changes),
  choice.over_waiting_throw && element("p", "warning", say("It fell over a waiting throw.")),
  facts(say(`Event ${choice.n}`), utc(choice.time)),
];

/** Telling them takes as long as the audit did, so it waits until the fold is opened. */
function choicesFold(audit, heading, chosen, withSentences) {
  if (!chosen.length) return null;
  const body = element("div", "", element("p", "hint", say("Telling the fight…")));
  const whole = fold("choices", heading, body);
  const fill = (sentences) => body.replaceChildren(...rows(chosen, choiceRow(audit, sentences)));
  whole.addEventListener("toggle", () => withSentences(fill), { once: true });
  return whole;
}

const throwRow = (audit) => (one) => [
  one.round
    ? element("p", "", say(`Beacon round ${one.round}, due ${utc(one.round_time)}, fixed by event ${one.asked_n} at ${utc(one.asked_at)}`))
    : element("p", "", say("Cut by"), " ", nameOf(audit, one.cut_by), ": ", element("code", "", one.cut)),
  facts(say(`Event ${one.n}`), say(`Throw ${one.throw} of fight ${one.fight}`)),
];

function fightRow(audit, fight) {
  const kept = fight.open ? "The rules have been kept so far." : "The rules were kept.";
  const said = [fight.standing === "failed" ? "A check failed." : kept, fight.dice === "table" && "The faces were typed in."];
  const sentences = parted(" ", said.map((one) => one && say(one)));
  return [element("p", "", element("strong", "", say(`Fight ${fight.fight}`)), " · ", ...sentences), ...flagLines(audit, fight)];
}

function receiptNotes({ receipts, limits }) {
  const doubts = ["unusable", "outside"].flatMap((status) => {
    const said = receipts.filter((one) => one.status === status).map(({ message }) => message);
    const others = said.length - MOST_SAID;
    return [...said.slice(-MOST_SAID), ...(others > 0 ? [`The same goes for ${others} more of the receipts.`] : [])];
  });
  doubts.push(...limits.filter((limit) => limit.startsWith("To check every receipt")));
  return doubts.length > 0 && element("section", "doubts", ...doubts.map((doubt) => element("p", "", say(doubt))));
}

/** `withSentences` is given a function, which it calls with each choice's sentences. */
function verdictParts({ audit, headline, caveats, explained }, withSentences) {
  // Anyone could have written what a file says that the campaign did not sign, so none of it is shown.
  const signed = audit.checks.log === "proved";
  const [first, ...rest] = headline.split(/(?<=\.) /);
  const title = Object.assign(element("h2", "", say(first)), { id: "headline", tabIndex: -1 });
  const subject = facts(
    say(audit.fight ? `Fight ${audit.fight}` : "Whole campaign"),
    say(`Events ${audit.first} to ${audit.last}`),
  );
  const campaign = element("p", "hint", say("Campaign"), " ", element("code", "", audit.campaign), ". ");
  campaign.append(say("This must be the id in your campaign's link."));
  const checks = Object.entries(audit.checks).map(([check, answer]) => checkRow(check, answer, explained[check]));
  const [chosen, moves] = [false, true].map((moved) => audit.discretion.filter((choice) => isMove(choice) === moved));
  const tone = audit.ok ? "proved" : signed ? "failed" : "unproved";
  return [
    element("section", `summary ${tone}`, title, " ", element("p", "", ...parted(" ", rest.map(say)))),
    signed && flagsPart(audit),
    element("p", "hint caveats", ...parted(" ", caveats.map(say))),
    receiptNotes(audit),
    part("problems", signed ? "What is wrong" : "Where it differs", audit.problems, problemRow),
    element("div", "subject", subject, campaign),
    signed && !audit.fight && part("fights", "Each fight, the latest first", audit.fights.toReversed(), (fight) => fightRow(audit, fight)),
    fold("", "The four checks", element("ul", "checks", ...checks)),
    signed && choicesFold(audit, "What was chosen, not rolled", chosen, withSentences),
    signed && choicesFold(audit, "Moves made for a player", moves, withSentences),
    signed && folded("throws", "What entered each throw", audit.throws, throwRow(audit)),
    folded("limits", "What this audit cannot show", audit.limits, (limit) => [say(limit)]),
    audit.receipt && fold("", "The receipt for this file, to keep", element("pre", "keep", audit.receipt)),
  ].filter(Boolean);
}

function stepRow(step) {
  const dice = step.dice.map((die) => Object.assign(element("span", "die", `d${die.sides}: ${die.face}`), { title: die.label }));
  const clause = step.clause && Object.assign(element("span", "clause", step.clause), { title: step.mark_text ?? "" });
  const undone = step.undone && element("span", "clause", say("taken back"));
  return element(
    "li",
    `${step.tone}${step.undone ? " undone" : ""}`,
    element("span", "n", step.n),
    element(
      "div",
      "",
      element("p", "", element("bdi", "told", step.text), " ", ...dice, clause, undone),
      step.sum && element("p", "sum", step.sum),
      step.quote && element("p", "", typed(step.quote)),
    ),
  );
}
