// A member's notices: on which devices, by which Discord account, and of what.

import { ask } from "../kit/dialog.js";
import { h, show } from "../kit/dom.js";
import { several, text } from "../kit/fields.js";
import { language, t } from "../kit/language.js";
import { badge, deed, note } from "../kit/parts.js";
import { canPush, deviceOf, renew, turnOff, turnOn } from "../link/push.js";

const renewed = new Set();

const kinds = (session) => [
  ["move", t("Your move")],
  ["deadline", t("Time is running out")],
  ["bite", t("A bite")],
  ["death", t("A death")],
  ["dispute", t("A dispute is decided")],
  ...(session.moderates ? [["answered", t("Everyone has answered")]] : []),
];

const pathOf = (member) => `members/${member.id}/contact`;

/** A moderator can give another member's Discord id, so that is offered only where there is a channel. */
export function noticesButton(session, member = session.you, options = {}) {
  if (!session.mayWrite || !member.has_token || member.role === "witness") return null;
  const open = async () => edit(session, member, await session.api.get(pathOf(member)));
  if (member.id !== session.you.id)
    return session.read(pathOf(session.you), { version: session.fromTimeToTime }).data?.has_channel && deed(t("Discord id"), open, options);
  return deed(t("Notices"), open, options);
}

/** Once for each token and language. If it fails, the next visit tries again. */
export function keepNoticesComing(session) {
  const occasion = `${session.token} ${language}`;
  if (!session.mayWrite || renewed.has(occasion)) return;
  renewed.add(occasion);
  renew(session).catch(() => {});
}

function edit(session, member, contact) {
  const own = member.id === session.you.id;
  const offered = kinds(session);
  const unoffered = contact.notices.filter((kind) => !offered.some(([one]) => one === kind));
  const send = ({ notices, discord_id }) =>
    session.api.write(pathOf(member), {
      ...(discord_id !== (contact.discord_id ?? "") && { discord_id }),
      ...(notices && { notices: [...notices, ...unoffered] }),
    });
  const fields = [
    own && contact.push_key && thisDevice(session, contact),
    own && several("notices", t("Tell me of"), offered, { value: contact.notices }),
    (contact.has_channel || contact.discord_id) &&
      text("discord_id", t("Discord id"), {
        value: contact.discord_id,
        blank: "",
        inputmode: "numeric",
        pattern: "[0-9]{17,19}",
        hint: t(
          "For a mention in the campaign's channel when a fight waits. In Discord, turn on Developer Mode, tap the name, and choose Copy User ID.",
        ),
      }),
  ];
  ask(own ? t("Notices") : member.label, fields, { submit: t("Save"), send, done: t("Saved.") });
}

const obstacles = () => ({
  denied: t("This browser blocks notices from this site. Allow them in its settings."),
  failed: t("This browser could not reach its push service."),
});

function thisDevice(session, first) {
  if (!canPush())
    return note(
      "plain",
      h(
        "p",
        isSecureContext
          ? t(
              "This browser takes no notices here. On an iPhone, copy your link, add this page to the home screen, open it there, and paste the link.",
            )
          : t("Notices on a device need a server with HTTPS."),
      ),
    );
  const box = h("div.column");
  const then = (act) => async () => {
    const obstacle = await act();
    draw(await session.api.get(pathOf(session.you)), obstacle);
  };
  const off = () => turnOff(session.api, session.id, session.you.id);
  const allOff = () => session.api.request(`members/${session.you.id}/devices`, { method: "DELETE" }).then(off);
  const draw = ({ devices, push_key }, obstacle) => {
    const here = devices.find(({ id }) => id === deviceOf(session));
    const on = () => turnOn(session, push_key);
    show(
      box,
      h(
        "div.actions",
        here && badge(t("On for this device"), "good", "✓"),
        deed(here ? t("Turn off") : t("Notify this device"), then(here ? off : on), { key: "here" }),
        devices.some((one) => one !== here) && deed(t("Turn off on all devices"), then(allOff)),
      ),
      obstacle && h("div.note.bad", { role: "alert" }, obstacles()[obstacle]),
      here?.failure && note("warn", h("p", t("The last notice could not be delivered."), " ", h("code", here.failure))),
    );
  };
  draw(first);
  return box;
}
