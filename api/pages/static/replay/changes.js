// Values that were changed by hand, before and after, under the names that the forms give them.

import { diceName, fieldName, inWriting } from "../games/words.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { named } from "../kit/parts.js";

/** These say that something happened to somebody, and have no value before. */
const happening = (field, after) =>
  ({
    passed_over: t("Passed over"),
    target: t("Left as the target"),
    token: t("Link replaced"),
    cure: t("Cured"),
    fate: { dead: t("Dead"), retired: t("Retired"), alive: t("Brought back") }[after],
  })[field];

function fieldValue(session, field, value) {
  if (value && ["player", "delegate"].includes(field)) return session.memberName(value);
  if (value && field === "role") return value === "moderator" ? t("Moderator") : t("Player");
  return value && field === "dice" ? diceName(value) : inWriting(value);
}

/** A change to anyone but the character `of` says whose it is. */
export function changeList(session, audit, changes, of) {
  const line = ({ field, before, after, who }) =>
    h(
      "li",
      who && who !== of && [named(audit.names[who] ?? session.memberName(who)), " · "],
      happening(field, after) ?? [
        `${fieldName(field)}: `,
        named(fieldValue(session, field, before)),
        " → ",
        named(fieldValue(session, field, after)),
      ],
    );
  return changes.length > 0 && h("ul.changes", changes.map(line));
}
