// A fight's title on its replay. A moderator presses it to give the fight a name.

import { fightTitle } from "../games/words.js";
import { ask } from "../kit/dialog.js";
import { text } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { button, named } from "../kit/parts.js";

export function nameableTitle(session, fight) {
  const title = named(fightTitle(fight));
  if (!session.moderates || fight.version < 2) return title;
  const open = () =>
    ask(t("Name this fight"), text("name", t("Name"), { value: fight.name, required: false, maxlength: 100 }), {
      submit: t("Save"),
      send: (values) => session.write(`fights/${fight.number}/name_fight`, values),
    });
  return button(title, open, { class: "as-text", title: t("Name this fight") });
}
