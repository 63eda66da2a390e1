// Rewinding a fight: whether it can be done, and the moments to go back to.

import { ask } from "../kit/dialog.js";
import { choice, reason } from "../kit/fields.js";
import { language, t } from "../kit/language.js";
import { deed } from "../kit/parts.js";
import { verdictWarning } from "./witnessing.js";
import { Refusal } from "../link/api.js";

// These only bring the dice for the command before them.
const NO_DECISION = ["cut", "beacon", "anchor", "link", "cosign", "drop_witness"];
const MOST_FACES = 6;

/** The server finds out by trying, which is heavy work. So it is asked again only after more than mere play. */
function mayRewind(session, { number, status, size, undone }) {
  const { campaign, characters, infections } = session;
  const free = characters.filter((sheet) => !sheet.fight);
  const bites = infections.filter(({ character }) => free.some(({ id }) => id === character));
  const grounds = JSON.stringify([status, undone, campaign.clock, campaign.version, free, bites]);
  const path = `fights/${number}/reach`;
  const fetch = async (known) =>
    known?.grounds === grounds && (known.earliest || known.size === size)
      ? known
      : { ...(await session.api.get(path)), grounds, size };
  return session.read(path, { version: `${size} ${grounds}`, fetch }).data?.earliest;
}

/** Nothing, if the rules would refuse every rewind. The dialog starts at the command that made event `n`. */
export function rewindButton(session, fight, { n = Infinity, ...options } = {}) {
  return mayRewind(session, fight) && deed(t("Rewind"), () => rewind(session, fight, n), { key: "rewind", ...options });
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

/** The commands that can be taken back, the latest first, and the fight's size. */
async function momentsOf(session, fight) {
  const [steps, { earliest, refused }] = await Promise.all([
    session.api.all(`fights/${fight.number}/story?lang=${language}`),
    session.api.get(`fights/${fight.number}/reach`),
  ]);
  if (refused) throw new Refusal(409, { code: "not_now", message: refused });
  const commands = commandsOf(steps).filter(({ to }) => to >= earliest);
  return { commands: commands.reverse(), size: steps.at(-1).n };
}

async function rewind(session, fight, n) {
  const first = await momentsOf(session, fight);
  const value = first.commands.find((one) => one.n <= n)?.to;
  let now = first;
  const fields = () => {
    const options = now.commands.map((one) => [one.to, described(one)]);
    return [
      choice("to", t("Back to just before"), options.length ? options : [[now.size, t("Nothing has happened yet")]], {
        "data-number": true,
        value,
        hint: t("Nothing is erased, and the same die will show the same face. Only typed faces are asked for again."),
      }),
      reason(),
    ];
  };
  const watch = () => {
    const since = now.commands.filter((one) => one.n > first.size).reverse();
    return [[t("Also taken back"), since.map(described).join("; ")]];
  };
  const send = (values) =>
    session.write(`fights/${fight.number}/rewind`, values, now.size).catch(async (refusal) => {
      if (refusal.code === "stale") now = await momentsOf(session, fight);
      throw refusal;
    });
  ask(t("Rewind"), fields, { submit: t("Rewind"), warn: verdictWarning(session, fight), send, watch });
}
