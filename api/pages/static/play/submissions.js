// A player submits a character, and a moderator answers.

import { gameOf } from "../games/index.js";
import { poolName } from "../games/words.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { text } from "../kit/fields.js";
import { duration, number, t } from "../kit/language.js";
import { awaited, badge, button, deed, named } from "../kit/parts.js";
import { fieldsOf, ownValues, valueFields } from "./own-fields.js";

/** The form's fields have no `character.` before their names. */
function inFormsTerms(refusal) {
  const faults = Object.entries(refusal.fields ?? {});
  refusal.fields = Object.fromEntries(faults.map(([path, causes]) => [path.replace(/^character\./, ""), causes]));
  throw refusal;
}

function submit(session) {
  const game = gameOf(session);
  const fields = [
    text("name", t("Name"), { required: true }),
    game.sheetFields(session),
    valueFields(fieldsOf(session.campaign)),
    h("p.hint", t("Everyone sees what you write here, and it stays in the log.")),
  ];
  ask(t("Submit a character"), fields, {
    submit: t("Submit"),
    done: t("Submitted. A moderator will answer."),
    send: ({ values = {}, ...sheet }) =>
      session.write("submissions", { character: game.sheetFrom(sheet), values }).catch(inFormsTerms),
  });
}

export const submitButton = (session, kind) =>
  session.campaign.version > 1 &&
  session.mayWrite &&
  session.you.role === "player" &&
  button(t("Submit a character"), () => submit(session), { class: kind });

const turnDown = (session, { id, name }) =>
  ask(t("Turn {name} down", { name }), text("reason", t("Reason"), { hint: t("Everyone sees it.") }), {
    submit: t("Turn down"),
    send: (values) => session.write(`submissions/${id}/decline`, values),
  });

function tile(session, one) {
  const small = { class: "small" };
  const [accept, takeBack] = [`submissions/${one.id}/accept`, `submissions/${one.id}/decline`].map(
    (path) => () => session.write(path),
  );
  return h(
    "li.tile",
    { key: one.id },
    h("div.tile-head", h("h3", named(one.name)), h("span.muted", named(session.memberName(one.member)))),
    h("p", h("span.muted", poolName(one.pool.name)), ` ${number(one.pool.value)} / ${number(one.pool.full)}`),
    gameOf(session).stats(session, one),
    ownValues(fieldsOf(session.campaign), one),
    one.infection_hours && badge(t("Bitten · {time}", { time: duration(one.infection_hours * 60) }), "bad", "☣︎"),
    h(
      "div.actions",
      session.moderates
        ? [deed(t("Accept"), accept, small), button(t("Turn down"), () => turnDown(session, one), small)]
        : deed(t("Take back"), takeBack, small),
    ),
  );
}

/** A moderator sees all that wait, and a player their own. With none, `otherwise` is shown. */
export function submissions(session, otherwise = null) {
  const waiting = session.mayWrite && session.campaign.open_submissions;
  if (!waiting) return otherwise;
  const reading = session.read("submissions", { version: waiting.join(), fetch: () => session.api.all("submissions") });
  return awaited(reading, (all) => {
    const shown = all.filter(({ member }) => session.moderates || member === session.you.id);
    const tiles = shown.map((one) => tile(session, one));
    if (!tiles.length) return otherwise;
    return h("div.submissions", h("h3", t("Waiting to be accepted")), h("ul.tiles", tiles));
  });
}
