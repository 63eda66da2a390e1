// Where a moderator first finds what a campaign can do without. The table shows none of it until it is used.

import { gameOf } from "../games/index.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { button, offer, offers } from "../kit/parts.js";
import { handOutLoot, hasGear } from "../play/gear.js";
import { formGroup, groupsOf, isSplit } from "../play/groups.js";
import { rollButton } from "../play/rolls.js";
import { firstFieldOffer } from "./fields.js";

const SMALL = { class: "small" };

const gearAndGroups = (session) =>
  groupsOf(session).length > 0 &&
  session.characters.length > 0 &&
  offer(
    "groups",
    t("The table shows a stash, and a clock for each group, once you use them."),
    hasGear(session) && !isSplit(session) && button(t("Hand out loot"), () => handOutLoot(session, groupsOf(session)[0]), SMALL),
    button(t("Form a group"), () => formGroup(session), SMALL),
  );

export const betweenFightsCard = (session) =>
  session.campaign.version > 1 &&
  offers(
    "between",
    t("Between fights"),
    gearAndGroups(session),
    offer("rolls", t("A roll can be for a character, against a number, asked for, or secret."), rollButton(session, SMALL)),
    offer(
      "preparation",
      t("Draft encounters and NPCs that no player sees until you play them."),
      h("a.button.small", { href: "#prepared" }, t("Prepare in private")),
    ),
    gameOf(session).settingsOffer(session),
    firstFieldOffer(session),
  );
