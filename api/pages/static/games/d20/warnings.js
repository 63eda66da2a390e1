// What a d20 command would waste, read from the events of its dry run.

import { t } from "../../kit/language.js";
import { shortNight } from "../../play/warnings.js";

export function warnings(all, name, { version }) {
  const effects = (cause) =>
    [...all("life_changed"), ...all("endurance_changed")].filter((change) => change.cause === cause);
  const overspent = ({ who, cost }, cause) => {
    const left = effects(cause)[0]?.before ?? 0;
    return cost > left && t("That costs {cost} endurance, and {name} has only {left}.", { cost, left, name: name(who) });
  };
  return [
    ...all("item_used").map(
      ({ smoke, target }) =>
        !smoke &&
        !effects("item").length &&
        !all("infection_treated").length &&
        t("That would use up the item, and change nothing for {name}.", { name: name(target) }),
    ),
    ...all("improvised").map((one) => overspent(one, "improvise")),
    ...all("effort_made").map((one) => overspent(one, "effort")),
    // Later versions refuse a night that is too short.
    version === 1 && all("rested").some(({ night }) => night) && shortNight(all),
  ];
}
