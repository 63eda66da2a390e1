// What every page of a campaign shares: its session, whose seat it is, and the states in which it can't be shown.

import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { badge, button, empty, failure, loading, note } from "../kit/parts.js";
import { picker, showPage } from "../kit/shell.js";
import { follow } from "../link/live.js";
import { forgetSeat, seatsOf, secretInLink, tokenInUse, useToken } from "../link/seats.js";
import { Session } from "../link/session.js";
import { showAlarms } from "./alarms.js";
import { claimButton, movingNews } from "./moving.js";
import { keepNoticesComing } from "./notices.js";
import { askAboutKey, linkWith } from "./own-link.js";
import { withoutHttps } from "./sharing.js";
import { witnessSeat } from "./witness-seat.js";

/** `page(session)` gives the title and the content, each time that anything may have changed. */
export async function openCampaign(id, token, page) {
  const redraw = () => {
    const { title, content } = shut(session) ?? page(session);
    showPage({ title, redraw, beside: beside(session) }, movingNews(session), unseated(session), content, withoutHttps(session));
    showAlarms(session);
    keepNoticesComing(session);
  };
  const session = new Session(id, token ?? tokenInUse(id), redraw);
  // Otherwise a reload would take whichever seat is the first by then.
  if (session.token) useToken(id, session.token);
  redraw();
  await session.refresh();
  follow(session);
  if (secretInLink) await askAboutKey(session, secretInLink);
}

function sitAs(session, token) {
  useToken(session.id, token);
  location.reload();
}

const seatName = ({ name, role }) =>
  role === "player" ? name : name === "Moderator" ? t("Moderator") : `${name} · ${t("Moderator")}`;

const ownLinkAdvice = () =>
  t("If you play here, open your personal link again, or ask the moderator for a new one. A bookmark does not hold it.");

/** A replay's link is posted for strangers, but a campaign's page is what a player keeps a bookmark of. */
const unseated = ({ campaign, token }) =>
  campaign &&
  token === undefined &&
  !campaign.members_only &&
  !location.pathname.includes("/fights/") &&
  h("div.unseated", note("plain", h("p", h("b", t("You are watching as a visitor.")), " ", ownLinkAdvice())));

function beside(session) {
  if (session.you?.role === "witness") return [];
  const seats = seatsOf(session.id);
  const options = Object.fromEntries(seats.map((seat) => [seat.member, seatName(seat)]));
  if (!session.campaign?.members_only || !session.you) options.visitor = t("Visitor");
  const choose = (member) => sitAs(session, seats.find((seat) => seat.member === member)?.token ?? "");
  return [
    session.campaign &&
      h(
        "span.connection",
        { role: "status" },
        session.trouble ? badge(t("Offline"), "bad", "✕") : session.live && badge(t("Live"), "good", "●"),
      ),
    seats.length > 0 && session.campaign && picker(t("Seat"), options, session.you?.id ?? "visitor", choose),
  ];
}

function shut(session) {
  const { trouble, campaign, token } = session;
  const closed = (title, advice, ...actions) => ({
    title,
    content: h(
      "div.shut",
      h("h1", title),
      empty(advice, null, actions, h("a.button", { href: "/" }, t("To the front page"))),
    ),
  });
  if (trouble?.status === 404) return closed(t("No such campaign"), t("Check that the link is whole."));
  if ([401, 403].includes(trouble?.status)) {
    if (!token) {
      const back = seatsOf(session.id).map((seat) =>
        button(t("Go on as {name}", { name: seatName(seat) }), () => sitAs(session, seat.token), { class: "primary" }),
      );
      return closed(t("For members only"), !back.length && ownLinkAdvice(), back, claimButton(session));
    }
    const leave = () => {
      forgetSeat(session.id, token);
      location.reload();
    };
    const advice = t(
      "It was revoked or replaced, or is not whole. Ask the moderator for a new one. If it was replaced without your asking, whoever holds the new one can act in your name.",
    );
    return closed(t("This link no longer works"), advice, button(t("Go on without it"), leave, { class: "primary" }));
  }
  if (session.you?.role === "witness") return witnessSeat(session, linkWith(session, token));
  return campaign ? null : { content: trouble ? failure(trouble, () => session.refresh()) : loading() };
}
