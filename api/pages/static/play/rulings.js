// The moderator's rulings on a character, open and secret.

import { gameOf } from "../games/index.js";
import { statusBadge } from "../games/words.js";
import { ask } from "../kit/dialog.js";
import { choice, reason, row, text, tick, whole } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { biteBadge, isLiving } from "./party.js";
import { forewarned } from "./warnings.js";

const infectionFields = () => [
  row(whole("infection_hours", t("Hours until the infection kills"), { min: 1 })),
  tick("cure", t("Cure the infection")),
];

const watching = (session, who) => () => [
  [t("Fate"), statusBadge(session.sheet(who).status)?.textContent],
  [t("Infections"), biteBadge(session, who)?.textContent],
];

export function rule(session, { id, name }) {
  const [game, now] = [gameOf(session), () => session.sheet(id)];
  const fates = () =>
    isLiving(now())
      ? [
          ["dead", t("Dead")],
          ["retired", t("Retired")],
        ]
      : [["alive", t("Back in the game")]];
  const fields = () => [
    reason(),
    game.sheetFields(session, now()),
    infectionFields(),
    row(text("name", t("Name"), { value: now().name }), choice("fate", t("Fate"), [["", t("Unchanged")], ...fates()])),
  ];
  const bodyOf = ({ set = {}, ...rest }, values) => {
    const paired = game.SET_TOGETHER.filter((pair) => pair.some((field) => field in set)).flat();
    const pairs = Object.fromEntries(paired.map((field) => [field, values.set[field]]));
    return { character: id, set: game.sheetFrom({ ...set, ...pairs }), ...rest };
  };
  const advise = ({ fate }) =>
    !fate &&
    !isLiving(now()) &&
    t("Someone who is dead or retired can only be changed by a ruling that brings them back.");
  ask(t("Ruling on {name}", { name }), fields, {
    submit: t("Make the ruling"),
    edits: true,
    watch: watching(session, id),
    ...forewarned(session, "rulings", session.writerOn(now), { bodyOf, advise, reasoned: true }),
  });
}

export function ruleInSecret(session, sheet) {
  const write = session.writerOn(() => session.sheet(sheet.id));
  ask(
    t("Secret ruling on {name}", sheet),
    [reason(t("The group sees only that there was a ruling, until it is revealed.")), infectionFields()],
    {
      submit: t("Make the ruling"),
      watch: watching(session, sheet.id),
      send: (values) => write("rulings/secret", { character: sheet.id, ...values }),
    },
  );
}
