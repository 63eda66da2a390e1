// The choice of dice, which follows from who runs the server.

import { diceModes } from "../games/words.js";
import { h } from "../kit/dom.js";
import { oneOf, radios } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { fold } from "../kit/parts.js";

const OLDER = ["cut", "beacon"];

export function diceField(value, { witnessable = true } = {}) {
  const modes = diceModes().filter(([mode]) => witnessable || mode !== "witnessed");
  const [usual, older] = [false, true].map((old) => modes.filter(([mode]) => OLDER.includes(mode) === old));
  const folded = fold(
    "older",
    t("Older modes"),
    h("p.hint", t("These do not keep whoever runs the server from choosing the dice.")),
    h("div.options", radios("dice", older, value)),
  );
  folded.open = OLDER.includes(value);
  return oneOf("dice", t("Dice: who runs this server?"), usual, {
    value,
    more: folded,
    hint: witnessable
      ? t("Only a witness keeps whoever runs the server from choosing the dice.")
      : t("Only a witness keeps whoever runs the server from choosing the dice. Upgrade the campaign to have one."),
  });
}
