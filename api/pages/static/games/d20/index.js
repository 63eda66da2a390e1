// The d20 rules on the pages: settings, sheets and set-ups.

import { ask } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { choice, leads, reason, repeated, row, text, tick, whole } from "../../kit/fields.js";
import { t } from "../../kit/language.js";
import { badge, button, facts, fold, named } from "../../kit/parts.js";
import { runsField } from "../../play/orders.js";
import { forewarned } from "../../play/warnings.js";
import { placeFields } from "./fight.js";
import { loadingFields, thingName } from "./gear.js";
import { houseFields, houseTerms } from "./house.js";
import { judgedBadges } from "./judging.js";
import { moveAhead } from "./orders.js";
import { asIn, entryOf, nameOf, optionsOf } from "./words.js";

export { decisions, fightTools, foes, oddsWords, openTurn, question, story } from "./fight.js";
export { holding, isEdible, thingName, things } from "./gear.js";
export { kindForm, tabs } from "./library.js";
export { ordersFields, unaskedOrders } from "./orders.js";
export { warnings } from "./warnings.js";
export { fighterName } from "./words.js";

export const title = () => "d20";
export const about = () => t("Two sides take turns, with one action each: attack, dodge, or run while you still can.");

export const UNASKED_MOVES = ["rejoin"];
export const MIND_THEIR_TARGET = ["use"];

export const terms = () => ({
  life: t("Life"),
  max_life: t("Full life"),
  endurance: t("Endurance"),
  max_endurance: t("Full endurance"),
  combat: t("Combat"),
  climbing: t("Climbing"),
  unarmed: t("Unarmed"),
  weapons: t("Weapons"),
  items: t("Items"),
  distance: t("Distance"),
  runs_by_itself: t("Fights run by themselves"),
  reach: t("Melee attacks on one character a turn"),
  difficulty: t("Difficulty"),
  infection_base_hours: t("Hours left after a bite"),
  hit: t("To hit"),
  dodge: t("Dodge"),
  damage: t("Damage"),
  flight: t("Flight"),
  climb: t("Climbing"),
  test: t("Test"),
  noise: t("Noise"),
  shamblers: t("Shamblers drawn by the noise"),
  targets: t("Targets of one attack"),
  cures: t("Cures an infection"),
  buys_hours: t("Hours more to live"),
  ...houseTerms(),
});

export const creationFields = () => [];

export const paceFields = (now) =>
  runsField(
    now,
    t("Once everyone has acted, the enemies act without you. They wait for you after a bite, or when somebody goes down."),
  );

export const settingsFields = (now) => [
  row(
    choice(
      "settings.difficulty",
      t("Difficulty"),
      [
        ["normal", t("Normal")],
        ["easy", t("Easy")],
      ],
      { value: now.difficulty },
    ),
    choice(
      "settings.detail",
      t("Dodging"),
      [
        ["precise", t("Precise: half damage is possible")],
        ["simple", t("Simple: all or nothing")],
      ],
      {
        value: now.detail,
      },
    ),
  ),
  row(
    whole("settings.reach", t("Melee attacks on one character a turn"), { value: now.reach, hint: t("0: no limit.") }),
    whole("settings.bite_die", t("Bite die"), {
      value: now.bite_die,
      hint: t("A grave wound bites on a 1. 0: no bites."),
    }),
    whole("settings.infection_base_hours", t("Hours left after a bite"), { value: now.infection_base_hours, min: 1 }),
  ),
  houseFields(now),
];

/** What has no library entry is listed too, or a ruling would turn it into something else. */
const itemOptions = (session, name) => [
  ...optionsOf(session, "items"),
  ...(name && !entryOf(session, "items", name) ? [[name, thingName(session, name)]] : []),
];

export const gearFields = (session, prefix, sheet) => [
  repeated(
    `${prefix}weapons`,
    t("Weapons"),
    sheet?.weapons ?? [],
    (at, { name, ammo }) => [
      choice(`${at}.name`, t("Weapon"), optionsOf(session, "weapons"), { value: name ?? "knife" }),
      whole(`${at}.ammo`, t("Ammunition"), { value: ammo ?? 0, required: true }),
    ],
    { add: t("Add a weapon") },
  ),
  repeated(
    `${prefix}items`,
    t("Items"),
    Object.entries(sheet?.items ?? {}).map(([name, count]) => ({ name, count })),
    (at, { name, count }) => [
      choice(`${at}.name`, t("Item"), itemOptions(session, name), { value: name }),
      whole(`${at}.count`, t("How many"), { value: count ?? 1, required: true }),
    ],
    { add: t("Add an item") },
  ),
];

/** `sheet` is the one that a ruling changes, or nothing for a new character. */
export function sheetFields(session, sheet) {
  const prefix = sheet ? "set." : "";
  const stat = (name, label, usual) => whole(prefix + name, label, { value: sheet?.[name] ?? usual });
  const now = row(stat("life", t("Life now")), stat("endurance", t("Endurance now")));
  return [
    sheet && now,
    row(
      stat("max_life", t("Full life"), 100),
      stat("max_endurance", t("Full endurance"), 10),
      stat("combat", t("Combat"), 12),
      stat("climbing", t("Climbing"), 10),
    ),
    tick(`${prefix}unarmed`, t("Trained in unarmed combat"), { value: sheet?.unarmed }),
    gearFields(session, prefix, sheet),
    !sheet && fold("wounds", t("Old wounds"), now),
  ];
}

export function sheetFrom({ items, ...rest }) {
  if (!items) return rest;
  const counts = new Map();
  for (const { name, count } of items) counts.set(name, (counts.get(name) ?? 0) + count);
  return { ...rest, items: Object.fromEntries(counts) };
}

export const SET_TOGETHER = [];

export function gear(session, { weapons, items }) {
  const shots = ({ name, ammo }) => (entryOf(session, "weapons", name)?.ranged ? ` (${ammo})` : "");
  return [
    ...weapons.map((weapon) => nameOf(session, "weapons", weapon.name) + shots(weapon)),
    ...held(items).map((name) => `${items[name]}\u00a0×\u00a0${thingName(session, name)}`),
  ].join(", ");
}

const held = (items) => Object.keys(items).filter((name) => items[name] > 0);

export const stats = (session, sheet) => [
  facts([
    [t("Endurance"), h("span", sheet.endurance, h("small", ` / ${sheet.max_endurance}`))],
    [t("Combat"), sheet.combat],
    [t("Climbing"), sheet.climbing],
  ]),
  sheet.unarmed && h("p.muted", t("Trained in unarmed combat")),
  h("p.muted", named(gear(session, sheet) || nameOf(session, "weapons", "fists"))),
];

export const briefly = (session, one, fight) =>
  [
    (one.side === "party" || one.agile) && t("Endurance {endurance} / {max_endurance}", one),
    one.distance > 0 && t("{distance} away", one),
    one.side === "enemies" && gear(asIn(session, fight), one),
  ]
    .filter(Boolean)
    .join(" · ");

export const conditions = (one) =>
  one.status === "able" && [
    one.stunned && badge(t("Stunned"), "warn"),
    one.crippled && badge(t("Crippled"), "warn"),
    one.protected && badge(t("Protected"), "good"),
    judgedBadges(one),
  ];

export function characterTools(session, sheet) {
  if (sheet.fight) return moveAhead(session, sheet);
  if (sheet.status !== "able") return [];
  const write = (path, body) => session.write(path, body);
  const offer = (title, what, fields, submit, options) =>
    button(title, () =>
      ask(title, fields(), { submit, ...forewarned(session, `characters/${sheet.id}/${what}`, write, options) }),
    );
  const near = session.characters.filter(
    ({ fight, status, group }) => !fight && group === sheet.group && ["able", "down"].includes(status),
  );
  const usable = held(sheet.items).filter((name) => {
    const { smoke, life, endurance, revives, cures, buys_hours } = entryOf(session, "items", name) ?? {};
    if (revives) return near.some(({ status }) => status === "down");
    return life || endurance || cures || buys_hours || (!smoke && session.campaign.version === 1);
  });
  const use = () => [
    choice(
      "item",
      t("Item"),
      usable.map((name) => [name, nameOf(session, "items", name)]),
    ),
    choice(
      "target",
      t("On whom"),
      near.map(({ id, name }) => [id, name]),
      { value: sheet.id },
    ),
  ];
  const { load, unload } = loadingFields(session, sheet);
  const guns = sheet.weapons.filter(({ name, ammo }) => ammo > 0 && entryOf(session, "weapons", name)?.firearm);
  const lure = () => [
    h("p.muted", t("One shot draws the zombies to the shooter, so that the others can slip past.")),
    choice(
      "weapon",
      t("Weapon"),
      [...new Set(guns.map(({ name }) => name))].map((name) => [name, nameOf(session, "weapons", name)]),
    ),
    text("text", t("What happens")),
  ];
  const effort = () => [whole("cost", t("Cost in endurance"), { value: 1, min: 1, required: true }), reason()];
  return [
    usable.length > 0 && offer(t("Use an item"), "use", use, t("Use")),
    load && offer(t("Load a weapon"), "reload", load, t("Save")),
    unload && offer(t("Unload a weapon"), "unload", unload, t("Save")),
    guns.length > 0 && session.campaign.version > 1 && offer(t("Fire a lure"), "lure", lure, t("Fire")),
    session.moderates && offer(t("Effort"), "effort", effort, t("Save"), { reasoned: true }),
  ];
}

/** The defaults are for version 1, which has no such settings. */
export const restFields = ({ rest_endurance = 2, night_life = 10, night_hours = 8 }) => [
  whole("hours", t("Hours"), {
    value: night_hours,
    min: 1,
    hint: t("Each hour gives back {n} endurance.", { n: rest_endurance }),
    oninput: leads("night", (hours) => hours >= night_hours),
  }),
  tick("night", t("A night's sleep: all endurance, and {n} life", { n: night_life }), { value: true }),
];

export const campaignTools = () => [];

const enemyGroups = (session, groups, least) =>
  repeated(
    "enemies",
    t("Enemies"),
    groups,
    (at, group) => [
      choice(`${at}.kind`, t("Kind"), optionsOf(session, "enemies"), { value: "shambler" }),
      whole(`${at}.count`, t("How many"), { value: group.count ?? 1, min: least }),
      whole(`${at}.distance`, t("Distance"), { value: 0, blank: 0 }),
      whole(`${at}.life`, t("Life, if wounded"), { min: 1 }),
    ],
    { add: t("Add a group"), least },
  );

export const foeName = (session, { kind }) => nameOf(session, "enemies", kind);

export const setUpFields = (session) => [
  enemyGroups(session, [{ count: 5 }], 1),
  choice("first", t("Who goes first"), [
    ["", t("By the rules")],
    ["party", t("Party")],
    ["enemies", t("Enemies")],
  ]),
  fold("place", t("The place"), placeFields({})),
];

export const reinforceFields = (session) => enemyGroups(session, [{ count: 0 }], 0);
