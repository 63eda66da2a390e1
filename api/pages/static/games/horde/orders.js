// A horde character's standing orders (P1).

import { choice, row, several, tick, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { fold } from "../../kit/parts.js";
import { ordersInWords } from "../../play/orders.js";
import { carried } from "./library.js";

const leastGuard = (sheet) =>
  whole("rescue_min_guard", t("Lowest guard for stepping in at once"), { value: sheet.rescue_min_guard, blank: 0 });

function conditions(sheet, session) {
  const near = ({ id, status, group }) => id !== sheet.id && group === sheet.group && ["able", "down"].includes(status);
  const allies = session.characters.filter((one) => near(one) || sheet.rescue_whom.includes(one.id));
  return fold(
    "conditions",
    t("Conditions"),
    allies.length > 0 &&
      several(
        "rescue_whom",
        t("Only for"),
        allies.map(({ id, name }) => [id, name]),
        { value: sheet.rescue_whom, hint: t("With nobody ticked: for anyone.") },
      ),
    row(
      leastGuard(sheet),
      whole("rescue_per_round", t("Most rescues in a round"), {
        value: sheet.rescue_per_round,
        blank: 0,
        hint: t("0: no limit."),
      }),
      choice(
        "rescue_bitten",
        t("Once I am bitten"),
        [
          ["same", t("As before")],
          ["never", t("Stay back")],
          ["always", t("Always step in")],
        ],
        { value: sheet.rescue_bitten, hint: t("A secret bite does not count.") },
      ),
    ),
  );
}

export function ordersFields(sheet, session) {
  const newer = session.campaign.version > 1;
  const ways = [
    ["ask", t("Ask me")],
    newer && ["ask_first", t("Ask me once a round")],
    ["auto", t("Step in at once")],
    ["never", t("Never ask me")],
  ];
  return [
    row(
      choice("rescue", t("When an ally needs rescuing"), ways.filter(Boolean), { value: sheet.rescue }),
      !newer && leastGuard(sheet),
      (sheet.saves_ammunition || carried(session, sheet).some(({ ammunition }) => ammunition)) &&
        tick("saves_ammunition", t("Save ammunition"), { value: sheet.saves_ammunition }),
    ),
    newer && [conditions(sheet, session), ordersInWords(session, sheet)],
  ];
}

const UNASKED = { ask: { rescue: "never" }, ask_first: { rescue: "auto" } };

export const unaskedOrders = (sheet) => UNASKED[sheet.rescue];
