// Turns a verdict and a fight's steps into elements.

const QUESTIONS = {
  log: "Is the file whole and signed?",
  rules: "Were the rules followed?",
  dice: "Were the dice the committed ones?",
  history: "Is it the past that you were shown?",
};
const SIGNS = { proved: "✓", failed: "✕", unproved: "?" };
const ROWS_AT_ONCE = 50;

const utc = (seconds) => `${new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ")} UTC`;
const typed = (text) => element("q", "typed", element("bdi", "", text));
const facts = (...parts) => element("p", "hint", ...parts.filter(Boolean).flatMap((part) => [" · ", part]).slice(1));

/** A list under a heading. A long campaign has thousands of rows, so they come some at a time. */
function part(name, heading, items, row) {
  if (!items.length) return null;
  const list = element("ul");
  const more = element("button", "", say("Show more"));
  more.onclick = () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + ROWS_AT_ONCE).map((item) => element("li", "", ...row(item))));
    more.hidden = list.children.length === items.length;
  };
  more.onclick();
  return element("section", name, element("h2", "", say(heading)), list, more);
}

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

const choiceRow = (choice) => [
  element("p", "", element("strong", "", say(choice.kind.replaceAll("_", " "))), " ", choice.reason && typed(choice.reason)),
  choice.what !== choice.kind && element("p", "sum", Object.assign(element("bdi", "", choice.what), { lang: "en" })),
  choice.over_waiting_throw && element("p", "warning", say("It fell over a waiting throw.")),
  facts(say(`Event ${choice.n}`), element("bdi", "", choice.name ? `${choice.name} (${choice.by})` : choice.by), utc(choice.time)),
];

const throwRow = (one) => [
  one.round
    ? element("p", "", say(`Beacon round ${one.round}, due ${utc(one.round_time)}, fixed by event ${one.asked_n} at ${utc(one.asked_at)}`))
    : element("p", "", say(`Cut by ${one.cut_by} with`), " ", element("code", "", one.cut)),
  facts(say(`Event ${one.n}`), say(`Throw ${one.throw} of fight ${one.fight}`)),
];

function verdictParts({ audit, headline, explained }) {
  const answers = Object.values(audit.checks);
  const overall = !audit.ok ? "failed" : answers.includes("unproved") || audit.pending ? "unproved" : "proved";
  const title = element("h2", "", say(headline));
  title.id = "headline";
  title.tabIndex = -1;
  const subject = facts(
    say(audit.fight ? `Fight ${audit.fight}` : "Whole campaign"),
    say(`Events ${audit.first} to ${audit.last}`),
  );
  const campaign = element("p", "hint", say("Campaign"), " ", element("code", "", audit.campaign), ". ");
  campaign.append(say("This must be the id in your campaign's link."));
  const checks = Object.entries(audit.checks).map(([check, answer]) => checkRow(check, answer, explained[check]));
  const skip = Object.assign(element("a", "", say("The fight, step by step")), { href: "#fight" });
  return [
    element("section", `summary ${overall}`, title, subject, campaign, element("p", "skip", skip)),
    element("ul", "checks", ...checks),
    part("problems", "What is wrong", audit.problems, problemRow),
    part("choices", "What was chosen, not rolled", audit.discretion.filter((choice) => !isMove(choice)), choiceRow),
    part("choices", "Moves made for a player", audit.discretion.filter(isMove), choiceRow),
    part("throws", "What entered each throw", audit.throws, throwRow),
    part("limits", "What this audit cannot show", audit.limits, (limit) => [say(limit)]),
    audit.receipt &&
      element("section", "", element("h2", "", say("The receipt for this file, to keep")), element("pre", "keep", audit.receipt)),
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
