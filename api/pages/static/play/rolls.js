// Rolls outside fights: plain ones, those for characters, secret ones, and those that the moderator asks for.

import { schemaOf } from "../games/index.js";
import { termFor } from "../games/words.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice, row, several, text, whole } from "../kit/fields.js";
import { form } from "../kit/form.js";
import { number, t } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { awaited, badge, card, deed, fold, named } from "../kit/parts.js";
import { keep, recall } from "../kit/storage.js";
import { fieldsOf } from "./own-fields.js";
import { isLiving } from "./party.js";
import { rollPostButton } from "./posts.js";

const SMALL = { class: "small" };
const LOWEST = -1_000_000_000;

const nameOf = (session, who) => session.sheet(who)?.name ?? who;
const usedKey = (session) => `rolls/${session.id}`;

/** A moderator who has used none of this finds it under Settings. */
function offersMore(session) {
  const { version, asked_rolls, secret_rolls, fields } = session.campaign;
  return version > 1 && Boolean(!session.moderates || asked_rolls || secret_rolls || fields || recall(usedKey(session), false));
}

export function rolls(session) {
  const last = session.picked.roll;
  const send = async (values) => session.pick("roll", { ...values, ...(await session.write("rolls", values)) });
  const more = offersMore(session);
  return card(
    "rolls",
    t("Free roll"),
    more && rollButton(session, SMALL),
    form(
      "roll",
      row(text("dice", t("Dice"), { required: true, value: last?.dice ?? "1d20" }), text("reason", t("What for"))),
      { submit: t("Roll"), send, inline: true },
    ),
    h("div.rolled", { role: "status" }, last && results(session, last)),
    more && last && !last.secret && h("div.actions", rollPostButton(session, last.n)),
    session.moderates && asked(session).map((one) => awaitedRoll(session, one)),
    session.campaign.secret_rolls > 0 && secretRolls(session),
  );
}

function goal(session, { against, name, target, needs }) {
  const field = session.campaign.fields?.find(({ id }) => id === against);
  const what = [against && (name ?? field?.name ?? termFor(against)), target !== null && number(target)].filter(Boolean).join(" ");
  if (!what) return null;
  return (needs ?? (against ? "at_most" : "at_least")) === "at_most"
    ? t("needs {target} or less", { target: what })
    : t("needs {target} or more", { target: what });
}

const outcome = ({ success }) => (success ? t("Success") : t("Failure"));

function results(session, roll) {
  return (roll.results ?? [roll]).map((one) => {
    const faces = one.faces.map((face, place) => (one.dropped?.includes(place) ? `(${face})` : face));
    return h(
      "p",
      one.character && [named(nameOf(session, one.character)), " "],
      h("span.sum", `${one.dice} → ${faces.join(", ")}`),
      " ",
      h("b", `= ${number(one.total)}`),
      typeof one.success === "boolean" && [
        " ",
        badge(outcome(one), one.success ? "good" : "bad"),
        " ",
        h("span.muted", named(goal(session, one))),
      ],
      roll.secret && [" ", badge(t("Secret"), "warn")],
    );
  });
}

/** The card with the result may be out of sight, so it is said too. */
function showRoll(session, roll) {
  session.pick("roll", roll);
  const told = (roll.results ?? [roll]).map((one) =>
    [one.character && nameOf(session, one.character), number(one.total), typeof one.success === "boolean" && outcome(one)]
      .filter(Boolean)
      .join(" · "),
  );
  notify(told.join("; "));
}

function secretRolls(session) {
  const { secret_rolls: count } = session.campaign;
  if (!count) return null;
  const revealed = session.latest.find(({ command }) => command === "reveal_roll")?.n;
  const listed = session.read("rolls/secret", { version: `${count} ${revealed} ${session.you.role}` });
  if (!listed.error && !listed.data?.items.length) return null;
  const reveal = async ({ n }) => showRoll(session, await session.write(`rolls/${n}/reveal`));
  const line = (roll) =>
    h(
      "div.column",
      { key: roll.n },
      h("div", roll.reason && h("p", named(roll.reason)), results(session, roll)),
      h(
        "div.actions",
        deed(t("Reveal"), () => reveal(roll), SMALL),
      ),
    );
  return fold(
    "secret-rolls",
    t("Secret rolls"),
    awaited(listed, ({ items }) => h("div.column", items.map(line))),
  );
}

const asked = (session) => session.campaign.asked_rolls ?? [];

const askedFor = (session, one) =>
  h("p", named([nameOf(session, one.character), one.reason, goal(session, one)].filter(Boolean).join(" · ")));

const answerButton = (session, { id, dice }, options) =>
  deed(t("Roll {dice}", { dice }), async () => showRoll(session, await session.write(`asks/${id}/roll`)), options);

const awaitedRoll = (session, one) =>
  h(
    "div.callout",
    { key: one.id },
    askedFor(session, one),
    h(
      "div.actions",
      answerButton(session, one, SMALL),
      deed(t("Call it off"), () => session.write(`asks/${one.id}/withdraw`), SMALL),
    ),
  );

/** One button for each roll that this player is asked for. */
export const askedOfMe = (session) =>
  asked(session)
    .filter(({ character }) => !session.moderates && session.actsFor(character) && isLiving(session.sheet(character)))
    .map((one) => h("div.callout", { key: one.id }, askedFor(session, one), answerButton(session, one, { class: "primary" })));

export const rollButton = (session, options) =>
  session.campaign.version > 1 && deed(t("Skill roll"), () => chooseRoll(session), options);

async function chooseRoll(session) {
  const { sheet, orders } = await schemaOf(session.campaign.rules);
  const able = session.characters.filter((one) => isLiving(one) && session.actsFor(one.id));
  const numbers = [
    ["", t("A target, or nothing")],
    ...fieldsOf(session.campaign).flatMap(({ id, name, kind }) => (kind === "text" ? [] : [[id, name]])),
    ...sheet.flatMap(({ name }) => (typeof able[0]?.[name] === "number" && !orders.includes(name) ? [[name, termFor(name)]] : [])),
  ];
  const ways = [["open", t("Roll openly")], ["secret", t("Roll in secret")], ...(session.moderates ? [["ask", t("Ask the players to roll")]] : [])];
  const send = async ({ way, ...terms }) => {
    const reply = await (way === "ask" ? session.write("asks", terms) : session.write("rolls", { ...terms, secret: way === "secret" }));
    keep(usedKey(session), true);
    return way === "ask" ? null : { ...terms, ...reply };
  };
  ask(
    t("Skill roll"),
    [
      able.length > 0 &&
        several(
          "characters",
          t("Who"),
          able.map(({ id, name }) => [id, name]),
          { value: session.moderates ? [] : [able[0].id] },
        ),
      row(
        text("dice", t("Dice"), { required: true, value: "1d20", hint: t("2d20kh1 keeps the highest die, and 2d20kl1 the lowest.") }),
        text("reason", t("What for")),
      ),
      row(choice("against", t("Against"), numbers), whole("target", t("Number to reach"), { min: LOWEST })),
      choice("needs", t("Succeeds"), [
        ["", t("Up to their number, or from the target up")],
        ["at_most", t("At or under it")],
        ["at_least", t("At or over it")],
      ]),
      choice("way", t("How"), ways),
    ],
    { submit: t("Roll"), send, done: (roll) => (roll ? showRoll(session, roll) : notify(t("Done."), "good")) },
  );
}
