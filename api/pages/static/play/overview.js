// The table at a glance, and a player's own page.

import { invite, reissue } from "../campaign/members.js";
import { noticesButton } from "../campaign/notices.js";
import { reminderToSave, showOwnLink } from "../campaign/own-link.js";
import { webhookTrouble } from "../campaign/settings.js";
import { witnesses } from "../campaign/witnesses.js";
import { h } from "../kit/dom.js";
import { t, tn } from "../kit/language.js";
import { button, card, empty, note } from "../kit/parts.js";
import { isInIt } from "./awaited.js";
import { lastBackup } from "./backup.js";
import { sheetCard } from "./character.js";
import { clock, infections } from "./clock.js";
import { fightCard, moveCard, sidesCard } from "./fight.js";
import { stashes } from "./gear.js";
import { fightsOnTable } from "./news.js";
import { isLiving, party } from "./party.js";
import { askedOfMe, rolls } from "./rolls.js";
import { setUpFight } from "./set-up.js";
import { submissions, submitButton } from "./submissions.js";

export function overview(session) {
  const disputed = session.campaign.open_disputes.length;
  const submitted = session.moderates ? (session.campaign.open_submissions?.length ?? 0) : 0;
  return h(
    "div.dashboard",
    h(
      "div.column",
      askedOfMe(session),
      session.moderates && nextFight(session),
      fightsOnTable(session).map((fight) => fightCard(session, fight)),
      session.moderates && reminderToSave(session),
      party(session),
    ),
    h(
      "div.column",
      h(
        "div.column",
        webhookTrouble(session),
        disputed > 0 &&
          note(
            "warn",
            h(
              "a",
              { href: "#disputes" },
              tn("{n} dispute waits for a decision", "{n} disputes wait for a decision", disputed),
            ),
          ),
        submitted > 0 &&
          note("warn", tn("{n} submitted character waits under Party", "{n} submitted characters wait under Party", submitted)),
      ),
      infections(session),
      witnesses(session),
      clock(session),
      stashes(session),
      session.mayWrite && rolls(session),
      session.moderates && session.members.length === 1 && firstSteps(session),
      lastBackup(session),
    ),
  );
}

function nextFight(session) {
  if (session.campaign.open_fights.length || !session.characters.some(({ status }) => status === "able")) return null;
  return h(
    "div.callout",
    h("p", t("All is quiet, for now.")),
    button(t("Set up a fight"), () => setUpFight(session), { class: "primary" }),
  );
}

const firstSteps = (session) =>
  card(
    "first",
    t("Only you so far"),
    null,
    h("p", t("That is enough to play. Players who get a link can make their own moves.")),
    h("div.actions", button(t("Invite someone"), () => invite(session))),
  );

export function ownPage(session) {
  const own = fightsOnTable(session).filter((fight) => isInIt(session, fight));
  const mine = session.mine.map((who) => session.sheet(who));
  const sheets = mine.sort((one, other) => isLiving(other) - isLiving(one)).map((sheet) => sheetCard(session, sheet));
  const submit = submitButton(session, "primary");
  const bereft = mine.length > 0 && !mine.some(isLiving);
  const [open, over] = [true, false].map((wanted) => own.filter(({ status }) => (status === "open") === wanted));
  return h(
    "div.column.narrow",
    askedOfMe(session),
    open.map((fight) => moveCard(session, fight)),
    reminderToSave(session),
    sheets.length
      ? sheets
      : card(
          "nobody",
          t("My page"),
          null,
          empty(t("You have no character yet"), t("The moderator can give you one. Until then, watch the table."), submit),
        ),
    submissions(session, bereft && playOn(submit)),
    stashes(session),
    open.map((fight) => sidesCard(session, fight)),
    over.map((fight) => fightCard(session, fight)),
    witnesses(session),
    rolls(session),
    h(
      "div.actions",
      noticesButton(session),
      button(t("Your link"), () => showOwnLink(session)),
      button(t("New link"), () => reissue(session, session.you)),
      sheets.length > 0 && !bereft && submitButton(session),
    ),
  );
}

const playOn = (submit) =>
  submit && h("div.callout", h("p", t("You can play on with a new character.")), submit);
