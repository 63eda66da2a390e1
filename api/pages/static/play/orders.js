// Sends standing orders and reads them back. Where the rules take none while a die is awaited, the page holds them until it falls.

import { h } from "../kit/dom.js";
import { tick } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { explain, notify } from "../kit/notices.js";
import { named, note } from "../kit/parts.js";

const DICE = ["faces", "cut", "beacon", "witness"];
const PASSING = ["stale", "busy", "unreachable"];

const heldBy = (session) => (session.picked.orders ??= new Map());

/** Then the rules take no ruling for this character. */
export const awaitsDie = (session, who) =>
  session.fights.some(({ number, waiting }) => number === session.sheet(who).fight && DICE.includes(waiting?.for));

/** From version 2 on, the rules take orders while a real die is awaited. */
const holdsOrders = (session, who) =>
  awaitsDie(session, who) &&
  !session.fights.some((one) => one.number === session.sheet(who).fight && one.version > 1 && one.dice === "table");

/** The API replaces an order that has parts whole, so the parts that were not changed are sent with it. */
function completed(changes, sheet) {
  const whole = (name, parts) => Object.entries({ ...sheet[name], ...parts }).filter(([, part]) => part !== null);
  return Object.fromEntries(
    Object.entries(changes).map(([name, one]) => [name, one?.constructor === Object ? Object.fromEntries(whole(name, one)) : one]),
  );
}

export async function giveOrders(session, who, changes) {
  const held = heldBy(session);
  const earlier = held.get(who)?.orders;
  const orders = { ...earlier, ...completed(changes, { ...session.sheet(who), ...earlier }) };
  held.delete(who);
  try {
    if (!holdsOrders(session, who)) {
      await session.write(`characters/${who}/orders`, orders);
      return notify(t("Saved."), "good");
    }
  } catch (refusal) {
    if (refusal.status !== 409 || !holdsOrders(session, who)) throw refusal;
  }
  held.set(who, { orders });
  notify(heldWords(session.sheet(who)));
  session.draw();
}

/** Call it at each drawing. It tries once for each size of the campaign. */
export function sendHeldOrders(session) {
  const { size } = session.campaign;
  for (const [who, entry] of heldBy(session)) {
    if (holdsOrders(session, who) || entry.sending || entry.tried === size) continue;
    Object.assign(entry, { sending: true, tried: size });
    send(session, who, entry);
  }
}

async function send(session, who, entry) {
  const forget = () => heldBy(session).get(who) === entry && heldBy(session).delete(who);
  try {
    await session.write(`characters/${who}/orders`, entry.orders);
    forget();
    notify(t("Saved."), "good");
  } catch (refusal) {
    // The click that brought the die may still be on its way.
    if (refusal.code === "busy") await session.refresh().then(() => (entry.tried = null));
    else if (!PASSING.includes(refusal.code) && !holdsOrders(session, who)) {
      forget();
      notify(explain(refusal), "bad");
    }
  }
  entry.sending = false;
  session.draw();
}

const heldWords = (sheet) =>
  t("The new orders for {name} will be saved once the dice have fallen. Keep this page open until then.", sheet);

/** A sheet with the orders that are held for it, and a note that says so. */
export function withHeldOrders(session, sheet) {
  const held = heldBy(session).get(sheet.id);
  return [{ ...sheet, ...held?.orders }, held && note("warn", h("p", named(heldWords(sheet))))];
}

/** The server's sentences for a character's orders. They are read again when `about` changes. */
export const readBack = (session, { id }, what, about) =>
  session.read(`${what} ${id}`, {
    version: JSON.stringify(about),
    fetch: () => session.api.get(`characters/${id}/orders`),
  }).data;

export function ordersInWords(session, { id }) {
  const { game, characters, library } = session;
  // The sentences name characters and gear. A wound does not change them.
  const about = [game.ORDERS.map((name) => session.sheet(id)[name]), characters.map(({ name }) => name), library];
  return h("p.read-back", { role: "status" }, named(readBack(session, { id }, "orders", about)?.text));
}

/** The setting by which fights run by themselves, where the rules have it. */
export const runsField = (settings, hint) =>
  "runs_by_itself" in settings &&
  tick("settings.runs_by_itself", t("Fights run by themselves"), { value: settings.runs_by_itself, hint });
