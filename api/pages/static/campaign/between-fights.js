// Where a moderator first finds gear and groups. The table shows neither until it is used.

import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { button, card } from "../kit/parts.js";
import { handOutLoot, hasGear } from "../play/gear.js";
import { formGroup, groupsOf, isSplit } from "../play/groups.js";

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
