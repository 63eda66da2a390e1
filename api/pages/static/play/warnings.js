// Warnings about a command, from the server's dry run of it.

import { ask } from "../kit/dialog.js";
import { duration, listed, t } from "../kit/language.js";

const NIGHT = 8 * 60;

/** For a rest that counts as a night's. `all` gives the fields of a command's events of one kind. */
export function shortNight(all) {
  const passed = all("clock_advanced").reduce((sum, { before, after }) => sum + after - before, 0);
  return passed < NIGHT && t("That heals as much as a whole night, in only {time}.", { time: duration(passed) });
}

function warningsOf(session, events) {
  const all = (wanted) => events.filter(({ kind }) => kind === wanted).map(({ data }) => data);
  const fighters = session.fights.flatMap(({ combatants }) => combatants);
  const name = (who) => (session.sheet(who) ?? fighters.find(({ id }) => id === who))?.name ?? who;
  const dying = (infected) =>
    listed(
      all("character_died")
        .filter(({ cause }) => (cause === "infection") === infected)
        .map(({ who }) => name(who)),
    );
  return [
    dying(true) && t("That reaches the deadline of {names}.", { names: dying(true) }),
    dying(false) && t("{names} would die.", { names: dying(false) }),
    ...session.game.warnings(all, name, session.campaign),
  ].filter(Boolean);
}

/** As the campaign stands when it resolves, so that a write which follows at once does what was foreseen. */
async function foresee(session, path, body) {
  const { size } = session.campaign;
  const { events, refused } = await session.api.ask("dry-run", { path, body });
  if (size !== session.campaign.size) return foresee(session, path, body);
  return { warnings: warningsOf(session, events), refused };
}

/**
 * A form's `send` and `warn` for one command, both from the same `bodyOf` its values.
 * A `reasoned` command is tried with a made-up reason, since that changes nothing. `advise` may reword a refusal.
 */
export function forewarned(session, path, write, { bodyOf = (values) => values, reasoned, advise } = {}) {
  let last = {};
  const warn = async (...values) => {
    const body = { ...bodyOf(...values), ...(reasoned && { reason: "…" }) };
    const question = JSON.stringify([session.campaign.size, body]);
    if (last.question !== question) last = { question, answer: await foresee(session, path, body) };
    const { warnings, refused } = last.answer;
    // A form that is half filled in is malformed, which is no news.
    const told = refused && refused.code !== "malformed";
    return {
      warnings,
      refusal: told && [t("This would be refused."), " ", advise?.(...values) || refused.message],
    };
  };
  return { warn, send: (...values) => write(path, bodyOf(...values)) };
}

/** For a button that needs no form: it acts at once, unless there is something to warn of. */
export async function unlessWarned(session, title, path, body, act) {
  const { warnings } = await foresee(session, path, body);
  if (!warnings.length) return act();
  const write = (...command) => session.write(...command);
  ask(title, [], { submit: t("Do it anyway"), ...forewarned(session, path, write, { bodyOf: () => body }) });
}
