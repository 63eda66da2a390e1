// Rewinding a fight: whether it can be done, and the moments to go back to.

import { ask } from "../kit/dialog.js";
import { choice, reason } from "../kit/fields.js";
import { language, t } from "../kit/language.js";
import { deed } from "../kit/parts.js";

// These only bring the dice for the command before them.
const NO_DECISION = ["cut", "beacon"];
const MOST_FACES = 6;

/** Nothing, if the rules would refuse every rewind. The dialog starts at the command that made event `n`. */
export function rewindButton(session, fight, { n = Infinity, ...options } = {}) {
  const possible = session.read(`fights/${fight.number}/reach`).data?.earliest;
  return possible && deed(t("Rewind"), () => rewind(session, fight, n), { key: "rewind", ...options });
}

/** Each command that stands: its steps, the size before it, and the round or turn that was under way. */
function commandsOf(steps) {
  const commands = [];
  let heading;
  steps.forEach((step, index) => {
    if (step.undone) return;
    if (step.command && !NO_DECISION.includes(step.command))
      commands.push({ n: step.n, to: steps[index - 1]?.n, heading, steps: [] });
    commands.at(-1)?.steps.push(step);
    if (step.tone === "heading" && step.kind !== "fight_started") heading = step.text;
  });
  return commands;
}

function described({ n, heading, steps }) {
  const told = steps.filter(({ bookkeeping }) => !bookkeeping);
  const opensRound = told[0]?.tone === "heading";
  const faces = steps
    .filter(({ kind }) => kind === "die_rolled")
    .flatMap(({ dice }) => dice.map((die) => `${t("d{sides}", die)} = ${die.face}`));
  return [
    opensRound ? told[0].text : heading,
    ((!opensRound && told[0]) || steps[0]).text,
    [...faces.slice(0, MOST_FACES), ...(faces.length > MOST_FACES ? ["…"] : [])].join(", "),
    `#${n}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

async function rewind(session, fight, n) {
  const [steps, { earliest }] = await Promise.all([
    session.api.all(`fights/${fight.number}/story?lang=${language}`),
    session.api.get(`fights/${fight.number}/reach`),
  ]);
  const commands = commandsOf(steps)
    .filter(({ to }) => to >= earliest)
    .reverse();
  const options = commands.map((one) => [one.to, described(one)]);
  const fields = [
    choice("to", t("Back to just before"), options.length ? options : [[fight.size, t("Nothing has happened yet")]], {
      "data-number": true,
      value: commands.find((one) => one.n <= n)?.to,
      hint: t("Nothing is erased, and the same die will show the same face. Only typed faces are asked for again."),
    }),
    reason(),
  ];
  let expect = steps.at(-1).n;
  const send = (values) =>
    session.write(`fights/${fight.number}/rewind`, values, expect).catch((refusal) => {
      if (refusal.code === "stale") expect = session.campaign.size;
      throw refusal;
    });
  ask(t("Rewind"), fields, { submit: t("Rewind"), send });
}
