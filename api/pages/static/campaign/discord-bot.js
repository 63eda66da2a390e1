// The Discord bot on the pages: inviting it, and tying one's own account to one's seat.

import { copyable } from "../kit/clipboard.js";
import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { listed, t } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { button, deed, fold, named, note } from "../kit/parts.js";
import { signTie } from "../link/keys.js";
import { isLiving } from "../play/party.js";
import { linkWith } from "./own-link.js";

/** Only a player with no characters can be a bot, so a campaign without one is asked nothing. */
function botsOf(session) {
  const possible = session.members.some((one) => one.role === "player" && one.has_token && !one.characters.length);
  const version = `${session.fromTimeToTime} ${session.picked.bots} ${JSON.stringify(session.members)}`;
  const bots = (session.mayWrite && possible && session.read("ties", { version }).data?.bots) || [];
  return session.members.filter(({ id }) => bots.includes(id) && id !== session.you.id);
}

/** For a player's own sheet. It is there only while the campaign has a bot. */
export const discordButton = (session) =>
  botsOf(session).map((bot, _, all) =>
    deed(all.length > 1 ? `${t("Play in Discord")} · ${bot.label}` : t("Play in Discord"), () => tie(session, bot)),
  );

/** For the moderator. */
export const discordBotFold = (session) =>
  fold(
    "discord-bot",
    t("Discord bot"),
    h("p", t("With a bot, players make their moves by buttons in a Discord channel. Somebody has to run it.")),
    h("div.actions", discordButton(session), deed(t("Invite the bot"), () => invite(session))),
  );

async function invite(session) {
  const { id, token } = await session.write("members", { name: "Discord" });
  await session.api.write("bots", { member: id });
  session.pick("bots", id);
  openDialog(t("Discord bot"), () => [
    h("p", t("Give this privately to whoever runs the bot. They can then move for every player who ties an account.")),
    copyable(t("The command that starts it"), `reckon bot "${linkWith(session, token)}"`, 4),
  ]);
}

async function tie(session, bot) {
  const { items } = await session.api.get("ties");
  // A moderator's moves are given in their own name, so they delegate nothing.
  const own = session.moderates ? [] : session.you.characters.map((who) => session.sheet(who)).filter(isLiving);
  const tied = items.some((one) => one.bot === bot.id) || own.some(({ delegate }) => delegate === bot.id);
  const displaced = [...new Set(own.map(({ delegate }) => delegate).filter((one) => one && one !== bot.id))];
  const getCode = (close) => async () => {
    if (session.signer.lacksKey) return notify(t("Open your saved link on this device first."), "bad");
    if (session.signer.wantsKey) await session.enrol();
    for (const { id } of own) if (session.sheet(id).delegate !== bot.id) await delegate(session, id, { to: bot.id });
    const { held } = session.signer;
    const signature = held && (await signTie(held, session.id, session.you.id, bot.id));
    const { code } = await session.api.ask("tie-codes", { bot: bot.id, signature });
    close();
    openDialog(t("Play in Discord"), () => [
      h("p", t("In Discord, type /link and give it this code. It works once, for ten minutes. Show it to nobody.")),
      copyable(t("Your code"), code, 1),
    ]);
  };
  const untie = (close) => async () => {
    await session.api.request(`ties/${session.you.id}`, { method: "DELETE" });
    for (const { id } of own) if (session.sheet(id).delegate === bot.id) await delegate(session, id, {});
    close();
    notify(t("Your account is untied."), "good");
  };
  openDialog(t("Play in Discord"), (close) => [
    h(
      "p",
      session.moderates
        ? t("The bot can then move fights on in your name, and so can whoever runs it. The log shows these moves as yours.")
        : t("This delegates your characters to the bot. Whoever runs it could move for them, and read their secret bites. Verdicts name the bot as your delegate."),
    ),
    displaced.length > 0 &&
      note("warn", h("p", named(t("It takes the place of {names}.", { names: listed(displaced.map((id) => session.memberName(id))) })))),
    h(
      "div.actions",
      deed(t("Get a code"), getCode(close), { class: "primary" }),
      tied ? deed(t("Untie"), untie(close)) : button(t("Cancel"), close),
    ),
  ]);
}

const delegate = (session, who, body) => session.write(`characters/${who}/delegate`, body);
