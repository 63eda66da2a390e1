// The d20 rules' house numbers. Few groups change them, so the settings keep them folded away.

import { h } from "../../kit/dom.js";
import { row, tick, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { fold } from "../../kit/parts.js";

/** By topic, each setting's label and any hint. */
const topics = () => [
  [
    t("Bite"),
    {
      bite_below: [t("A wound can bite below (% of life)"), t("100: any wound.")],
      life_per_hour: [t("Life for each further hour after a bite"), t("0: no further hours.")],
      halved_bites: [t("Halved damage can bite too")],
    },
  ],
  [
    t("Attacks"),
    {
      hits_up_to: [t("An attack always hits up to"), t("0: never.")],
      misses_from: [t("An attack always misses from"), t("21: never.")],
      dodges_up_to: [t("A dodge always works up to"), t("0: never.")],
      dodge_fails_from: [t("A dodge always fails from"), t("21: never.")],
      legs_penalty: [t("Penalty for aiming at the legs")],
      stun_turns: [t("Turns that a stun lasts")],
      approach_step: [t("Distance covered by an approach")],
    },
  ],
  [
    t("Flight"),
    {
      endurance_to_run: [t("Endurance needed to run")],
      climb_cost: [t("Cost of a climb")],
      character_flee_cost: [t("Cost of fleeing a character")],
    },
  ],
  [
    t("Noise"),
    {
      noise_die: [t("Noise die")],
      shamblers_die: [t("Die for the shamblers drawn")],
      noise_distance: [t("Distance of the shamblers drawn")],
    },
  ],
  [
    t("Rest"),
    {
      rest_endurance: [t("Endurance for an hour's rest")],
      night_life: [t("Life for a night's sleep")],
      night_hours: [t("Hours in a night")],
    },
  ],
];

export const houseTerms = () =>
  Object.fromEntries(topics().flatMap(([, named]) => Object.entries(named).map(([name, [label]]) => [name, label])));

/** Nothing under version 1, whose settings have none of them. */
export function houseFields(now) {
  const field = ([name, [label, hint]]) =>
    (typeof now[name] === "boolean" ? tick : whole)(`settings.${name}`, label, { value: now[name], hint });
  const topic = ([title, named]) => h("fieldset.whole-row", h("legend", h("h3", title)), row(Object.entries(named).map(field)));
  return "bite_below" in now && fold("house", t("House numbers"), topics().map(topic));
}
