// Turns a verdict and a fight's steps into elements.

const questions = () => ({
  log: t("Is the file whole, and from this campaign?"),
  rules: t("Were the rules followed?"),
  dice: t("Were these the dice that were fixed beforehand?"),
  history: t("Is it the past that you were shown?"),
});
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
  const more = element("button", "", t("Show more"));
  more.onclick = () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + ROWS_AT_ONCE).map((item) => element("li", "", ...row(item))));
    more.hidden = list.children.length === items.length;
  };
  more.onclick();
  return [list, more];
}

const fold = (name, heading, ...content) => element("details", `fold ${name}`, element("summary", "", heading), ...content);
const part = (name, heading, items, row) => items.length > 0 && element("section", name, element("h2", "", heading), ...rows(items, row));
const folded = (name, heading, items, row) => items.length > 0 && fold(name, heading, ...rows(items, row));

function checkRow(check, answer, explained) {
  const sign = element("span", "", `${SIGNS[answer]} `);
  sign.ariaHidden = "true";
  const question = element("h3", "", questions()[check]);
  const row = element("li", answer, element("p", "answer", sign, { proved: t("proved"), failed: t("failed"), unproved: t("unproved") }[answer]), question, element("p", "", explained));
  row.id = `check-${check}`;
  return row;
}

const problemRow = ({ message, recorded, expected }) => [
  element("p", "", message),
  (recorded || expected) &&
    element(
      "details",
      "",
      element("summary", "", t("The event itself")),
      ...(recorded ? [element("p", "hint", t("In the file")), element("pre", "", recorded)] : []),
      ...(expected ? [element("p", "hint", t("By the rules")), element("pre", "", expected)] : []),
    ),
];

// A moderator who posts for everyone makes hundreds of these, which must not bury the one ruling.
const isMove = (choice) => ["move_for_player", "delegated_move"].includes(choice.kind);

const choiceRow = (sentences) => (choice) => [
  element("p", "", element("strong", "", choice.kind_name), " · ", element("bdi", "", sentences[choice.n]), " ", choice.reason && typed(choice.reason)),
  ...changeRows(choice),
  choice.over_waiting_throw && element("p", "warning", t("It fell over a waiting throw.")),
  facts(t("Event {n}", choice), utc(choice.time)),
];

/** Telling them takes as long as the audit did, so it waits until the fold is opened. */
function choicesFold(heading, chosen, withSentences) {
  if (!chosen.length) return null;
  const body = element("div", "", element("p", "hint", t("Telling the fight…")));
  const whole = fold("choices", heading, body);
  const fill = (sentences) => body.replaceChildren(...rows(chosen, choiceRow(sentences)));
  whole.addEventListener("toggle", () => withSentences(fill), { once: true });
  return whole;
}

const throwRow = (audit) => (one) => [
  one.round
    ? element("p", "", t("Beacon round {round}, due {due}, fixed by event {asked_n} at {time}", { ...one, due: utc(one.round_time), time: utc(one.asked_at) }))
    : element("p", "", t("Cut by"), " ", nameOf(audit, one.cut_by), ": ", element("code", "", one.cut)),
  facts(t("Event {n}", one), t("Throw {throw} of fight {fight}", one)),
];

function fightRow(audit, fight) {
  const kept = fight.open ? t("The rules have been kept so far.") : t("The rules were kept.");
  const said = [fight.standing === "failed" ? t("A check failed.") : kept, fight.dice === "table" && t("The faces were typed in.")];
  if (fight.standing === "blind") said.push(t("A witness whom you trust took part in every throw."));
  else if (fight.not_blind) said.push(t("No witness whom you trust vouches for it."));
  const sentences = parted(" ", said);
  return [element("p", "", element("strong", "", t("Fight {n}", { n: fight.fight })), " · ", ...sentences), ...flagLines(audit, fight)];
}

function receiptNotes({ receipts, limits }) {
  const doubts = ["unusable", "outside"].flatMap((status) => {
    const said = receipts.filter((one) => one.status === status).map(({ message }) => message);
    const others = said.length - MOST_SAID;
    return [...said.slice(-MOST_SAID), ...(others > 0 ? [t("The same goes for {n} more of the receipts.", { n: others })] : [])];
  });
  doubts.push(...limits.filter((limit) => limit.includes("/api/v1/campaigns/")));
  return doubts.length > 0 && element("section", "doubts", ...doubts.map((doubt) => element("p", "", doubt)));
}

/** `withSentences` is given a function, which it calls with each choice's sentences. */
function verdictParts(audit, withSentences) {
  const { headline, caveats, explained } = audit;
  // Anyone could have written what a file says that the campaign did not sign, so none of it is shown.
  const signed = audit.checks.log === "proved";
  const [first, ...rest] = headline;
  const title = Object.assign(element("h2", "", first), { id: "headline", tabIndex: -1 });
  const subject = facts(
    audit.fight ? t("Fight {n}", { n: audit.fight }) : t("Whole campaign"),
    t("Events {first} to {last}", audit),
  );
  const campaign = element("p", "hint", t("Campaign"), " ", element("code", "", audit.campaign), ". ");
  campaign.append(t("This must be the id in your campaign's link."));
  const checks = Object.entries(audit.checks).map(([check, answer]) => checkRow(check, answer, explained[check]));
  const [chosen, moves] = [false, true].map((moved) => audit.discretion.filter((choice) => isMove(choice) === moved));
  const tone = audit.ok ? "proved" : signed ? "failed" : "unproved";
  return [
    element("section", `summary ${tone}`, title, " ", element("p", "", ...parted(" ", rest))),
    signed && flagsPart(audit),
    element("p", "hint caveats", ...parted(" ", caveats)),
    receiptNotes(audit),
    audit.ok && witnessesPart(audit),
    part("problems", signed ? t("What is wrong") : t("Where it differs"), audit.problems, problemRow),
    element("div", "subject", subject, campaign),
    signed && !audit.fight && part("fights", t("Each fight, the latest first"), audit.fights.toReversed(), (fight) => fightRow(audit, fight)),
    fold("", t("The four checks"), element("ul", "checks", ...checks)),
    signed && choicesFold(t("What was chosen, not rolled"), chosen, withSentences),
    signed && choicesFold(t("Moves made for a player"), moves, withSentences),
    signed && folded("throws", t("What entered each throw"), audit.throws, throwRow(audit)),
    folded("limits", t("What this audit cannot show"), audit.limits, (limit) => [limit]),
    audit.receipt && fold("", t("The receipt for this file, to keep"), element("pre", "keep", audit.receipt)),
  ].filter(Boolean);
}

function stepRow(step) {
  const dice = step.dice.map((die) => Object.assign(element("span", "die", `d${die.sides}: ${die.face}`), { title: die.label }));
  const clause = step.clause && Object.assign(element("span", "clause", step.clause), { title: step.mark_text ?? "" });
  const undone = step.undone && element("span", "clause", t("taken back"));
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
