// Where a moderator first finds gear, groups and skill rolls. The table shows none until it is used.

import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { button, card } from "../kit/parts.js";
import { handOutLoot, hasGear } from "../play/gear.js";
import { formGroup, groupsOf, isSplit } from "../play/groups.js";
import { rollButton } from "../play/rolls.js";

export const gearAndGroupsCard = (session) =>
  groupsOf(session).length > 0 &&
  session.characters.length > 0 &&
  card(
    "groups",
    t("Gear and groups"),
    null,
    h("p.muted", t("The table shows a stash, and a clock for each group, once you use them.")),
    h(
      "div.actions",
      hasGear(session) && !isSplit(session) && button(t("Hand out loot"), () => handOutLoot(session, groupsOf(session)[0])),
      button(t("Form a group"), () => formGroup(session)),
    ),
  );

export const rollsCard = (session) =>
  session.campaign.version > 1 &&
  card(
    "skill-rolls",
    t("Rolls"),
    null,
    h("p.muted", t("A roll can be for a character, against a number, asked for, or secret.")),
    h("div.actions", rollButton(session)),
  );
