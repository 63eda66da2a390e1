// The moderator's rulings on a character, open and secret.

import { gameOf } from "../games/index.js";
import { ask } from "../kit/dialog.js";
import { choice, reason, row, text, tick, whole } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { isLiving } from "./party.js";

const infectionFields = () => [
  row(whole("infection_hours", t("Hours until the infection kills"), { min: 1 })),
  tick("cure", t("Cure the infection")),
];

const sorted = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value);
const differs = (one, other) => JSON.stringify(one, sorted) !== JSON.stringify(other, sorted);

export function rule(session, sheet) {
  const game = gameOf(session);
  const write = session.writerOn(() => session.sheet(sheet.id));
  const fates = isLiving(sheet)
    ? [
        ["", t("Unchanged")],
        ["dead", t("Dead")],
        ["retired", t("Retired")],
      ]
    : [["alive", t("Back in the game")]];
  const fields = [
    reason(),
    game.sheetFields(session, sheet),
    infectionFields(),
    row(text("name", t("Name"), { value: sheet.name }), choice("fate", t("Fate"), fates)),
  ];
  // Only what the moderator changed is sent, so that the log shows what the ruling was.
  const send = ({ set, name, ...rest }) => {
    const typed = game.sheetFrom(set);
    const changed = Object.keys(typed).filter((field) => differs(typed[field], sheet[field]));
    const paired = game.SET_TOGETHER.filter((pair) => pair.some((field) => changed.includes(field))).flat();
    const changes = Object.fromEntries([...changed, ...paired].map((field) => [field, typed[field]]));
    return write("rulings", { character: sheet.id, set: changes, ...(name !== sheet.name && { name }), ...rest });
  };
  ask(t("Ruling on {name}", sheet), fields, { submit: t("Make the ruling"), send });
}

export function ruleInSecret(session, sheet) {
  const write = session.writerOn(() => session.sheet(sheet.id));
  ask(
    t("Secret ruling on {name}", sheet),
    [reason(t("The group sees only that there was a ruling, until it is revealed.")), infectionFields()],
    {
      submit: t("Make the ruling"),
      send: (values) => write("rulings/secret", { character: sheet.id, ...values }),
    },
  );
}
