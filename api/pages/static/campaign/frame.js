// What every page of a campaign shares: its session, whose seat it is, and the states in which it can't be shown.

import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { badge, button, empty, failure, loading } from "../kit/parts.js";
import { picker, showPage } from "../kit/shell.js";
import { follow } from "../link/live.js";
import { forgetSeat, seatsOf, tokenInUse, useToken } from "../link/seats.js";
import { Session } from "../link/session.js";
import { alarms } from "./alarms.js";

/** `page(session)` gives the title and the content, each time that anything may have changed. */
export async function openCampaign(id, token, page) {
  const redraw = () => {
    const { title, content } = shut(session) ?? page(session);
    showPage({ title, redraw, beside: beside(session) }, h("div.alarms", alarms(session)), content);
  };
  const session = new Session(id, token ?? tokenInUse(id), redraw);
  redraw();
  await session.refresh();
  follow(session);
}

function sitAs(session, token) {
  useToken(session.id, token);
  location.reload();
}

function beside(session) {
  const seats = seatsOf(session.id);
  const named = ({ name, role }) =>
    role === "player" ? name : name === "Moderator" ? t("Moderator") : `${name} · ${t("Moderator")}`;
  const options = { ...Object.fromEntries(seats.map((seat) => [seat.member, named(seat)])), visitor: t("Visitor") };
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
    if (!token) return closed(t("For members only"), t("Ask the moderator for your own link."));
    const leave = () => {
      forgetSeat(session.id, token);
      location.reload();
    };
    const advice = t(
      "It was revoked or replaced, or is not whole. Ask the moderator for a new one. If it was replaced without your asking, whoever holds the new one can act in your name.",
    );
    return closed(t("This link no longer works"), advice, button(t("Go on without it"), leave, { class: "primary" }));
  }
  return campaign ? null : { content: trouble ? failure(trouble, () => session.refresh()) : loading() };
}
