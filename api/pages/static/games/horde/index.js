// The horde rules on the pages: settings, sheets and set-ups.

import { ask } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { choice, leads, repeated, row, several, text, tick, whole } from "../../kit/fields.js";
import { number, percent, t } from "../../kit/language.js";
import { button, facts, fold, named } from "../../kit/parts.js";
import { amounts } from "../../play/gear.js";
import { runsField } from "../../play/orders.js";
import { shortNight } from "../../play/warnings.js";
import { effectLines, remedyButton } from "./library.js";

export { decisions, faceMeanings, fightTools, foeCount, foes, oddsWords, question, story } from "./fight.js";
export { settingsOffer, tabs } from "./library.js";
export { ordersFields, unaskedOrders } from "./orders.js";

export const title = () => t("Horde");
export const about = () => t("“Fighting the Dead”. Group totals decide each round; dice decide who is attacked.");

export const terms = () => ({
  speed: t("Speed"),
  attack: t("Attack"),
  defence: t("Defence"),
  max_defence: t("Unworn defence"),
  stamina: t("Stamina"),
  max_stamina: t("Full stamina"),
  armour: t("Armour"),
  max_armour: t("Unbroken armour"),
  armour_breaks: t("Armour breaks"),
  rescue: t("Rescue"),
  runs_by_itself: t("Fights run by themselves"),
  items: t("Items"),
  die: t("Sides of the defence die"),
  infection_base_hours: t("Hours left after a bite"),
  infection_hours_per_stamina: t("More hours for each point of stamina"),
  target_fallen: t("Zombies also go for those who are down"),
  defence_recovery: t("Worn defence returns"),
  rescue_by: t("A rescue is decided by"),
  bite_hours_by: t("A bite's hours are set by"),
  hold_kills: t("Posts hold back the kills until enemies are released"),
  stamina_counts: t("The zombies' stamina counts, so a giant can outlast a round"),
  tie_die: t("Die for a tie in speed"),
  standoff_chances: t("Chances after a standoff"),
  rescue_wear: t("Wear of a rescue"),
  night_hours: t("Hours of a night"),
  rest_heals: t("A night heals, in %"),
  saves_ammunition: t("Save ammunition"),
  ammunition: t("Ammunition, if any"),
  targets: t("Enemies reached"),
  cures: t("Cures an infection"),
  buys_hours: t("Hours more to live"),
});

export const creationFields = () =>
  tick("gentle", t("A long campaign: only one hit in ten is a bite"), {
    value: true,
    hint: t("Otherwise every zombie's hit is a bite, and every bite kills."),
  });

export const settingsFrom = ({ gentle }) => (gentle ? { bite_die: 10 } : {});

export const paceFields = (now) =>
  runsField(
    now,
    t("Once everyone has answered, the next round is played without you. It waits for you after a bite or a death."),
  );

export const settingsFields = (now) => [
  row(
    whole("settings.die", t("Sides of the defence die"), { value: now.die, min: 2 }),
    whole("settings.bite_die", t("Bite die"), {
      value: now.bite_die,
      hint: t("1: every hit bites. 0: none does. 10 suits long campaigns."),
    }),
    whole("settings.infection_base_hours", t("Hours left after a bite"), { value: now.infection_base_hours, min: 1 }),
    whole("settings.infection_hours_per_stamina", t("More hours for each point of stamina"), {
      value: now.infection_hours_per_stamina,
    }),
  ),
  choice(
    "settings.defence_recovery",
    t("Worn defence returns"),
    [
      ["after_fight", t("After the fight")],
      ["after_rest", t("After a night's rest")],
    ],
    { value: now.defence_recovery },
  ),
  tick("settings.target_fallen", t("Zombies also go for those who are down"), { value: now.target_fallen }),
  now.rescue_by && houseRules(now),
];

/** From version 2 on. */
function houseRules(now) {
  const words = terms();
  const setting = (draw, name, more) => draw(`settings.${name}`, words[name], { value: now[name], ...more });
  const by = (name, usual) =>
    choice(`settings.${name}`, words[name], [usual, ["moderator", t("The moderator")]], { value: now[name] });
  return fold(
    "house rules",
    t("More house rules"),
    row(by("rescue_by", ["die", t("The die")]), by("bite_hours_by", ["formula", t("The formula")])),
    setting(tick, "hold_kills"),
    setting(tick, "stamina_counts"),
    row(
      setting(whole, "rescue_wear"),
      setting(whole, "standoff_chances", { min: 1 }),
      setting(whole, "tie_die", { min: 1, hint: t("On a 1, the party goes first.") }),
      setting(whole, "night_hours", { min: 1 }),
      setting(whole, "rest_heals", { max: 100 }),
    ),
  );
}

/** A new value is the stat itself, unless it only mends some wear. A new full value keeps the wear. */
function linked(sheet, name, fullName) {
  const [now, full] = [sheet[name], sheet[fullName]];
  return [
    { oninput: leads(`set.${fullName}`, (typed) => (typed >= now && typed <= full ? full : typed)) },
    { oninput: leads(`set.${name}`, (typed) => Math.max(typed - full + now, 0)) },
  ];
}

/** `sheet` is the one that a ruling changes, or nothing for a new character. */
export function sheetFields(session, sheet) {
  const stat = (name, label, more) => whole(sheet ? `set.${name}` : name, label, { value: sheet?.[name], ...more });
  const [[worth, unworn], [armour, unbroken]] = SET_TOGETHER.map((pair) => (sheet ? linked(sheet, ...pair) : []));
  const stamina = stat("stamina", t("Stamina now"), { min: null });
  const full = stat("max_stamina", t("Full stamina"), { required: true, min: 1 });
  const stats = [
    ["speed", t("Speed")],
    ["attack", t("Attack")],
    ["defence", t("Defence")],
  ].map(([name, label]) => stat(name, label, { required: true, ...(name === "defence" && worth) }));
  const rest = [
    stat("max_defence", t("Unworn defence"), unworn),
    stat("armour", t("Armour"), armour),
    stat("max_armour", t("Unbroken armour"), unbroken),
  ];
  const breaks = tick(sheet ? "set.armour_breaks" : "armour_breaks", t("The armour can break"), {
    value: sheet?.armour_breaks,
  });
  if (sheet) return [row(stamina, full, stats, rest), breaks];
  const usual = h("p.hint", t("Speed, attack and defence are usually 3 to 8, and stamina 12 to 32."));
  return [row(stats, full), usual, fold("wounds", t("Armour and old wounds"), row(stamina, rest), breaks)];
}

/** The API takes a defence or an armour that is set alone for the stat itself, so both of a pair are sent. */
export const SET_TOGETHER = [
  ["defence", "max_defence"],
  ["armour", "max_armour"],
];

const worn = (now, full) => (now < full ? h("span.worn", now, h("small", ` / ${full}`)) : number(now));

export const stats = (session, sheet) => [
  facts([
    [t("Speed"), sheet.speed],
    [t("Attack"), sheet.attack],
    [t("Defence"), worn(sheet.defence, sheet.max_defence)],
    sheet.max_armour > 0 && [t("Armour"), worn(sheet.armour, sheet.max_armour)],
  ]),
  Object.values(sheet.items ?? {}).some(Boolean) && h("p.muted", named(amounts(session, sheet.items))),
  effectLines(session, sheet),
];

export const briefly = (session, one) =>
  t("Attack {attack} · guard {guard}", one) + (one.defence < one.max_defence ? ` (${t("worn")})` : "");

export const characterTools = (session, sheet) => [
  remedyButton(session, sheet),
  session.moderates &&
    !sheet.fight &&
    sheet.armour < sheet.max_armour &&
    button(t("Repair armour"), () =>
      ask(
        t("Repair armour"),
        [whole("points", t("Points"), { value: sheet.max_armour - sheet.armour, min: 1 }), text("reason", t("Reason"))],
        {
          submit: t("Repair armour"),
          send: (values) => session.write(`characters/${sheet.id}/repair`, values),
        },
      ),
    ),
];

export const restFields = ({ night_hours = 8, rest_heals = 25 } = {}) =>
  whole("hours", t("Hours"), {
    value: night_hours,
    hint: t("A night's rest gives back {share} of full stamina, and all worn defence.", {
      share: percent(rest_heals / 100),
    }),
  });

export const campaignTools = () => [];

/** Every rest is a night's. */
export const warnings = (all, name, { version }) => {
  // From version 2 on, the rules refuse a night that is too short, unless it takes no time at all.
  const allowed = version > 1 && all("clock_advanced").length > 0;
  const heals = [...all("stamina_changed"), ...all("defence_restored")].some(({ cause }) => cause === "rest");
  return heals && !allowed ? [shortNight(all)] : [];
};

const zombieGroups = (groups, least) =>
  repeated(
    "zombies",
    t("Zombies"),
    groups,
    (at, group) => [
      whole(`${at}.count`, t("How many"), { value: group.count ?? 4, min: least }),
      whole(`${at}.attack`, t("Attack"), { value: 4 }),
      whole(`${at}.stamina`, t("Stamina"), { value: 4, min: 1 }),
      text(`${at}.name`, t("Name, if any")),
    ],
    { add: t("Add a group"), least },
  );

export const foeName = (session, { name }) => name ?? t("Zombies");

export function setUpFields(session, free) {
  const against = ({ target }) => {
    for (const part of target.form.querySelectorAll("[data-against]"))
      part.hidden = part.disabled = part.dataset.against !== target.value;
    target.form.dispatchEvent(new Event("input"));
  };
  return [
    choice(
      "",
      t("Against"),
      [
        ["zombies", t("Zombies")],
        ["opponents", t("Other people")],
      ],
      { onchange: against },
    ),
    h(
      "fieldset",
      { "data-against": "zombies" },
      zombieGroups([{ count: 12 }], 1),
      whole("zombie_defence", t("The horde's defence"), {
        value: 0,
        blank: 0,
        hint:
          !session.campaign.settings.stamina_counts &&
          t("This makes zombies tougher. More stamina does not: every 4 points of strike kill one (H3)."),
      }),
    ),
    h("fieldset", { "data-against": "opponents", hidden: true, disabled: true }, several("opponents", t("Opponents"), free)),
  ];
}

export const mayReinforce = ({ waiting }) => waiting.for === "advance" && !waiting.resumes;

export const reinforceFields = (session, fight, free) =>
  fight.against === "zombies"
    ? zombieGroups([{ count: 0 }], 0)
    : free.length > 0 && several("opponents", t("Opponents"), free);
