// Removing a member, so that no character is left waiting for them.

import { gameOf } from "../games/index.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { named } from "../kit/parts.js";
import { giveOrders } from "../play/orders.js";
import { isLiving } from "../play/party.js";

const living = (session, ids) => ids.filter((who) => isLiving(session.sheet(who)));

export const isRemoved = (session, { has_token, awaited, characters, delegated }) =>
  !has_token && !awaited && !characters.length && !living(session, delegated).length;

export function remove(session, member) {
  const heirs = session.members.filter(({ id, role, has_token }) => id !== member.id && role === "player" && has_token);
  const title = t("Remove {name}", { name: member.label });
  const fields = [
    h("p", named(t("Their link stops working, and they stand in for nobody. The log keeps what they did."))),
    living(session, member.characters).length > 0 &&
      choice(
        "heir",
        t("Who plays their characters"),
        [["", t("The moderator")], ...heirs.map(({ id, label }) => [id, label])],
        { hint: t("If the moderator does, standing orders that say “Ask me” are changed, so that nobody is asked.") },
      ),
  ];
  ask(title, fields, { submit: t("Remove"), danger: true, send: ({ heir }) => takeOut(session, member.id, heir) });
}

/** Each step is skipped once it is done, so that a second try finishes what a failure has left. */
async function takeOut(session, id, heir) {
  const member = (wanted) => session.members.find((one) => one.id === wanted);
  if (member(id).has_token || member(id).awaited) await session.write(`members/${id}/revoke`);
  for (const who of living(session, member(id).delegated)) await session.write(`characters/${who}/delegate`);
  const played = living(session, member(id).characters);
  if (heir) await session.write(`members/${heir}`, { characters: [...member(heir).characters, ...played] });
  else
    for (const who of played) {
      const orders = gameOf(session).unaskedOrders(session.sheet(who));
      if (orders) await giveOrders(session, who, orders);
    }
  if (member(id).characters.length) await session.write(`members/${id}`, { characters: [] });
}
