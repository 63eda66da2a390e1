// Who sits at the table: invitations, roles, tokens and the hand-over.

import { copyable } from "../kit/clipboard.js";
import { ask, openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice, row, several, text } from "../kit/fields.js";
import { listed, t } from "../kit/language.js";
import { badge, button, card, fold, named } from "../kit/parts.js";
import { site } from "../link/address.js";
import { isLiving } from "../play/party.js";
import { discordBotFold } from "./discord-bot.js";
import { noticesButton } from "./notices.js";
import { linkWith, showOwnLink } from "./own-link.js";
import { isRemoved, remove } from "./removing.js";
import { codeToScan, reachAdvice } from "./sharing.js";
import { witnessInvitation } from "./witness-seat.js";

const invitation = (link) => [
  h(
    "p",
    t("Send it privately. Whoever has it plays as this member, and it cannot be shown again; you can only replace it."),
  ),
  copyable(t("Personal link"), link),
  codeToScan(link),
];

const showLink = (session, { label: name, token, role }) =>
  openDialog(t("The link for {name}", { name }), () => [
    reachAdvice(),
    (role === "witness" ? witnessInvitation : invitation)(linkWith(session, token)),
  ]);

function memberFields(session, member, role = member?.role) {
  if (role === "witness")
    return [text("name", t("Name"), { required: true, value: member?.name, hint: t("Of the person who runs it.") })];
  const playable = session.characters.filter((sheet) => isLiving(sheet) || member?.characters.includes(sheet.id));
  return [
    row(
      text("name", t("Name"), { required: true, value: member?.name }),
      choice(
        "role",
        t("Role"),
        [
          ["player", t("Player")],
          ["moderator", t("Moderator")],
          ...(!member && session.campaign.version > 1 ? [["witness", t("Witness")]] : []),
        ],
        { value: member?.role },
      ),
    ),
    playable.length > 0 &&
      several(
        "characters",
        t("Plays"),
        playable.map(({ id, name }) => [id, name]),
        { value: member?.characters, hint: t("A character has one player, and is taken from whoever had them.") },
      ),
  ];
}

export const invite = (session, role) =>
  ask(role === "witness" ? t("Invite a witness") : t("Invite someone"), memberFields(session, null, role), {
    submit: t("Make the link"),
    send: (values) => session.write("members", { role, ...values }),
    onchange({ elements }) {
      const plays = [...elements].find(({ name }) => name === "characters")?.closest("fieldset");
      if (plays) plays.hidden = plays.disabled = elements.role.value === "witness";
    },
    done: (member) => showLink(session, member),
  });

export const reissue = (session, member) =>
  ask(
    t("A new link for {name}", { name: member.label }),
    h(
      "p",
      member.awaited && member.key
        ? t("They can take their seat with their old link. If you make a new one, their characters are flagged.")
        : t("The old link stops working at once, and the log shows that it was replaced."),
    ),
    {
      submit: t("Make the link"),
      send: () => session.write(`members/${member.id}/reissue`),
      done: (reply) =>
        reply.id === session.you.id && session.signer.held ? showOwnLink(session) : showLink(session, reply),
    },
  );

function line(session, member) {
  const [path, self] = [`members/${member.id}`, member.id === session.you.id];
  const names = (ids) => listed(ids.map((id) => session.sheet(id).name));
  const confirm = (title, consequence, action) => () =>
    ask(title, h("p", consequence), { submit: title, danger: true, send: () => session.write(`${path}/${action}`) });
  const edit = () => {
    const now = () => session.members.find(({ id }) => id === member.id);
    const write = session.writerOn(now);
    ask(member.label, () => memberFields(session, now()), {
      submit: t("Save"),
      edits: true,
      send: (changes) => write(path, changes),
    });
  };
  const who = { name: member.label };
  const small = { class: "small" };
  return h(
    "li.entry",
    { key: member.id },
    h(
      "div",
      h(
        "p.badges",
        h("b.entry-title", named(member.label)),
        member.role === "moderator" && badge(t("Moderator"), "accent"),
        member.role === "witness" && badge(t("Witness")),
        member.awaited && badge(member.key ? t("Takes their seat with their old link") : t("Needs a new link"), "accent"),
        !member.has_token && !member.awaited && badge(t("Link revoked"), "bad", "✕"),
      ),
      member.characters.length > 0 && h("p.muted", named(t("Plays {names}", { names: names(member.characters) }))),
      member.has_token &&
        member.delegated.length > 0 &&
        h("p.muted", named(t("Stands in for {names}", { names: names(member.delegated) }))),
    ),
    h(
      "div.actions",
      button(t("Change"), edit, small),
      self && button(t("Your link"), () => showOwnLink(session), small),
      noticesButton(session, member, small),
      button(t("New link"), () => reissue(session, member), small),
    ),
    !self &&
      !isRemoved(session, member) &&
      fold(
        "more",
        t("More"),
        h(
          "div.actions",
          member.has_token && [
            button(
              t("Revoke the link"),
              confirm(t("Revoke the link"), t("{name} can no longer act, until you make a new link.", who), "revoke"),
              small,
            ),
            member.role !== "witness" &&
              button(
                t("Hand over"),
                confirm(
                  t("Hand over"),
                  t("{name} becomes a moderator, and you become a player. Only a moderator can undo that.", who),
                  "handover",
                ),
                small,
              ),
          ],
          button(t("Remove"), () => remove(session, member), small),
        ),
      ),
  );
}

const list = (session, removed) =>
  h(
    "ul.entries",
    session.members.filter((member) => isRemoved(session, member) === removed).map((member) => line(session, member)),
  );

export const members = (session) => [
  card(
    "members",
    t("Members"),
    button(t("Invite someone"), () => invite(session), { class: "primary" }),
    list(session, false),
    session.members.some((member) => isRemoved(session, member)) && fold("former", t("Former members"), list(session, true)),
    discordBotFold(session),
  ),
  !session.campaign.members_only &&
    card(
      "public",
      t("For onlookers"),
      null,
      copyable(t("Anyone with this link can watch, but not act"), `${site()}/c/${session.id}`, 2),
      reachAdvice(),
    ),
];
