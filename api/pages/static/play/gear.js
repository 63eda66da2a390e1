// Gear that moves: a character's, a group's stash, and loot.

import { gameOf } from "../games/index.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice, repeated, row, text, whole } from "../kit/fields.js";
import { number, t } from "../kit/language.js";
import { button, card, named } from "../kit/parts.js";
import { groupName, groupOf, groupsOf, isSplit } from "./groups.js";

const STASH = "stash";

export const hasGear = (session) => groupsOf(session).length > 0 && session.characters.some(({ items }) => items);

const holding = (session, sheet) => gameOf(session).holding(sheet);
const nameOf = (session, name) => gameOf(session).thingName(session, name);

export const amounts = (session, held) =>
  Object.entries(held)
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${number(count)}\u00a0×\u00a0${nameOf(session, name)}`)
    .join(", ");

function everything(session) {
  const holders = [...session.characters.map((sheet) => holding(session, sheet)), ...groupsOf(session).map((one) => one.stash)];
  return [...new Set(holders.flatMap((held) => Object.keys(held)))];
}

const knownThings = (session) => [...new Set([...everything(session), ...gameOf(session).things(session)])];
const plain = (typed) => typed.normalize("NFC").trim().replace(/\s+/g, " ");

/** A player signs the name, so the page has to spell it as the campaign does: the server cannot mend it. */
function thingCalled(session, typed) {
  const same = (words) => words.toLowerCase() === plain(typed).toLowerCase();
  return knownThings(session).find((name) => same(nameOf(session, name)) || same(name)) ?? plain(typed);
}

const suggestions = (session) =>
  h(
    "datalist",
    { id: "things" },
    knownThings(session).map((name) => h("option", { value: nameOf(session, name) })),
  );

const thingFields = (at) => [
  text(`${at}item`, t("Item"), { required: true, list: "things", maxlength: 100 }),
  whole(`${at}count`, t("How many"), { value: 1, min: 1 }),
];

const atRest = (session, group) =>
  group.characters.map((who) => session.sheet(who)).filter((sheet) => sheet && !sheet.fight);

function moveGear(session, sheet) {
  const group = groupOf(session, sheet);
  const [who, alive] = [sheet.id, group.characters.includes(sheet.id)];
  const others = atRest(session, group).filter(({ id }) => id !== who);
  const ways = [
    alive && [`>${who}`, t("Find")],
    ...others.map(({ id, name }) => [`${who}>${id}`, t("Give to {name}", { name })]),
    [`${who}>${STASH}`, t("Put into the stash")],
    alive && [`${STASH}>${who}`, t("Take from the stash")],
    [`${who}>`, t("Drop")],
  ];
  const send = ({ way, item, count }) => {
    const [from, to] = way.split(">");
    return session.write("transfers", { ...(from && { from }), ...(to && { to }), item: thingCalled(session, item), count });
  };
  const listed = (held) => ({ things: amounts(session, held) || "–" });
  ask(
    t("Gear of {name}", sheet),
    [
      h("p.muted", named(t("Carried: {things}", listed(holding(session, sheet))))),
      h("p.muted", named(t("Stash: {things}", listed(group.stash)))),
      choice("way", t("What happens"), ways.filter(Boolean), { hint: t("Everyone sees it in the log.") }),
      row(thingFields("")),
      suggestions(session),
    ],
    { submit: t("Save"), send },
  );
}

export function gearButton(session, sheet) {
  const wanted = !session.moderates || everything(session).length > 0;
  const free = !sheet.fight && session.actsFor(sheet.id) && groupOf(session, sheet);
  return hasGear(session) && wanted && free && button(t("Gear"), () => moveGear(session, sheet));
}

export function handOutLoot(session, group) {
  const takers = [[STASH, t("Stash")], ...atRest(session, group).map(({ id, name }) => [id, name])];
  const share = (at) => [thingFields(`${at}.`), choice(`${at}.to`, t("Goes to"), takers)];
  const send = ({ shares }) => session.write("loot", { group: group.id, shares });
  ask(
    t("Hand out loot"),
    [repeated("shares", t("Loot"), [{}], share, { add: t("Add an item"), least: 1 }), suggestions(session)],
    { submit: t("Hand out loot"), send, wide: true },
  );
}

/** For a rest's dialog. It has none until somebody holds something. */
export function rationField(session) {
  const edible = hasGear(session) ? everything(session).filter((name) => gameOf(session).isEdible(session, name)) : [];
  const options = [["", t("Nothing")], ...edible.map((name) => [name, nameOf(session, name)])];
  return edible.length > 0 && choice("ration", t("Each eats one"), options);
}

/** It appears once the campaign holds something that the game's own forms could not have entered. */
export function stashes(session) {
  if (!hasGear(session)) return null;
  const [groups, own] = [groupsOf(session), gameOf(session).things(session)];
  const stashed = groups.some(({ stash }) => Object.keys(stash).length);
  if (!(stashed || isSplit(session) || everything(session).some((name) => !own.includes(name)))) return null;
  const stash = (group) =>
    h(
      "div.column",
      { key: group.id },
      isSplit(session) && h("h3", named(groupName(group))),
      h("p", { class: !amounts(session, group.stash) && "muted" }, named(amounts(session, group.stash) || t("Empty."))),
      session.moderates &&
        h(
          "div.actions",
          button(t("Hand out loot"), () => handOutLoot(session, group), { class: "small" }),
        ),
    );
  return card("stash", t("Stash"), null, groups.map(stash));
}

/** An entry of a character's history. */
export function gearMoved(session, entry, who) {
  const other = entry.from === who ? entry.to : entry.from;
  const words = { things: amounts(session, { [entry.item]: entry.count }), name: session.sheet(other)?.name };
  if (entry.from === who) {
    if (other === STASH) return t("Put {things} into the stash", words);
    return other ? t("Gave {things} to {name}", words) : t("Parted with {things}", words);
  }
  if (other === STASH) return t("Took {things} from the stash", words);
  return other ? t("Got {things} from {name}", words) : t("Found {things}", words);
}
