// Says what a later version of the rules brings, and upgrades the campaign to it.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { button, card, note } from "../kit/parts.js";

/** One line for each thing that a version brings. */
const changes = () => [
  [2, t("Sheets can have fields of your own, and players can submit characters.")],
  [2, t("An import takes every column, and updates the characters that are there.")],
  [2, t("Whoever comes back to a fight gets new secret dice, so their bites stay secret.")],
  [2, t("You can correct the name and sheet of someone dead or retired, and remove the game's date.")],
  [2, t("The campaign can move to another server, and a restore can be declared.")],
  [2, t("Gear can be found, given and stashed, and groups can split up, each with its own clock.")],
  [2, t("A roll can be for a character, against a number, asked for, or secret.")],
  [2, t("Fights can have names.")],
  [2, t("House rules can be loaded from another campaign.")],
  [2, t("In horde, gear and giants count, rescuers describe their attempt, and you can decide rescues and a bite's hours.")],
  [2, t("d20: whoever has fled is free at once. You can judge a flight or withdraw someone, and a shot can be a lure between fights.")],
  [2, t("d20: every house number and stock entry can be changed. Weapons can hit several, and items can cure or buy time.")],
  [2, t("Sheets have private notes, and encounters can be drafted and sealed.")],
  [2, t("Standing orders have conditions, and hold when a deadline passes. A fight can run by itself.")],
  [2, t("Standing orders are taken while a real die is awaited.")],
  [2, t("A night's rest takes at least 8 hours, and nobody can spend endurance that they don't have.")],
];

function upgrade(session) {
  const { version, latest_version } = session.campaign;
  const brought = changes().filter(([since]) => since > version);
  const warnings = [
    t("An upgrade cannot be undone."),
    t("Earlier fights keep their rules and their proofs, but none of them can be rewound afterwards."),
    t("Players need a newer verifier for later fights and for the export."),
    t("The next fight's audit shows it as a choice that you made."),
  ];
  ask(
    t("Upgrade to version {version}", { version: latest_version }),
    [
      h(
        "ul",
        brought.map(([, line]) => h("li", line)),
      ),
      note("warn", h("p", warnings.join(" "))),
    ],
    { submit: t("Upgrade for good"), send: () => session.write("upgrade") },
  );
}

export function upgradeCard(session) {
  const { version, latest_version, open_fights } = session.campaign;
  return (
    version < latest_version &&
    card(
      "upgrade",
      t("Newer rules"),
      button(t("See what is new"), () => upgrade(session)),
      h("p", t("This campaign has version {version} of the rules. There is a newer one.", { version })),
      open_fights.length > 0 && h("p.muted", t("You can upgrade when no fight is open.")),
    )
  );
}
