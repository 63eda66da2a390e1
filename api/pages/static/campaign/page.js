// A campaign's page: the moderator's dashboard, a player's own page or a visitor's view, by whose token it is.

import { gameOf } from "../games/index.js";
import { diceName } from "../games/words.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { badge, named } from "../kit/parts.js";
import { isMyMove } from "../play/awaited.js";
import { characterPage } from "../play/character.js";
import { watchForNews } from "../play/news.js";
import { sendHeldOrders } from "../play/orders.js";
import { overview, ownPage } from "../play/overview.js";
import { preparationTab } from "../play/preparation.js";
import { decisions, disputes } from "./disputes.js";
import { openCampaign } from "./frame.js";
import { houseRules } from "./house-rules.js";
import { members } from "./members.js";
import { receipts } from "./receipts.js";
import { fights, log, luck } from "./records.js";
import { settings } from "./settings.js";

const RECORDS = ["fights", "disputes", "log", "luck", "proof"];
const MANAGED = ["library", "members", "settings"];
const PHONE = matchMedia("(max-width: 32rem)");

export function open({ campaign, token }) {
  let current;
  addEventListener("hashchange", () => {
    current?.draw();
    scrollTo(0, 0);
  });
  PHONE.addEventListener("change", () => current?.draw());
  openCampaign(campaign, token, (session) => page((current = session)));
}

function tabsOf(session) {
  const disputed = session.campaign.open_disputes.length;
  return [
    session.you?.role === "player" && ["me", t("My page"), ownPage],
    ["table", t("Table"), overview],
    ["fights", t("Fights"), fights],
    preparationTab(session),
    ["disputes", [t("Disputes"), disputed > 0 && badge(disputed, "accent")], disputes],
    ["log", t("Log"), log],
    ["luck", t("Luck"), (session) => luck(session, "luck")],
    ...gameOf(session).tabs(session),
    session.moderates && ["members", t("Members"), members],
    ["proof", t("Proof"), receipts],
    session.moderates && ["settings", t("Settings"), settings],
  ].filter(Boolean);
}

/** A player is here to play, and a phone has room for one row, so both get some tabs behind one entry. */
function bundlesOf(session) {
  const records = { key: "records", label: t("Records"), opens: "log", holds: RECORDS };
  const manage = { key: "manage", label: t("Manage"), opens: "members", holds: MANAGED };
  if (session.moderates) return PHONE.matches ? [records, manage] : [];
  return PHONE.matches || session.you?.role === "player" ? [records] : [];
}

function navigation(session, tabs, chosen) {
  const link = ([name, label]) => h("a", { key: name, href: `#${name}`, "aria-current": name === chosen && "page" }, label);
  const bar = (label, ...links) => h("nav.tabs", { key: label, "aria-label": label }, links);
  const [bundles, disputed] = [bundlesOf(session), session.campaign.open_disputes.length];
  const bundleOf = (name) => bundles.find(({ holds }) => holds.includes(name));
  const linksIn = (bundle) => tabs.filter(([name]) => bundleOf(name) === bundle).map(link);
  const opened = bundleOf(chosen);
  const entry = (bundle) =>
    h(
      "a",
      { key: bundle.key, href: `#${bundle.opens}`, "aria-current": bundle === opened && "true" },
      bundle.label,
      disputed > 0 && bundle !== opened && bundle === bundleOf("disputes") && badge(disputed, "accent"),
    );
  return [bar(t("Campaign"), linksIn(undefined), bundles.map(entry)), opened && bar(opened.label, linksIn(opened))];
}

function page(session) {
  watchForNews(session);
  sendHeldOrders(session);
  const { campaign } = session;
  const [tabs, wanted] = [tabsOf(session), location.hash.slice(1)];
  const sheet = session.sheet(wanted);
  const [chosen, , draw] = sheet
    ? [wanted, null, () => characterPage(session, sheet)]
    : ([...tabs, ["house-rules", null, houseRules]].find(([name]) => name === wanted) ?? tabs[0]);
  const awaited = session.fights.some((fight) => isMyMove(session, fight));
  return {
    title: awaited ? `● ${t("Your move")} · ${campaign.name}` : campaign.name,
    content: [
      h(
        "div.page-head",
        { "data-size": campaign.size },
        h("h1", named(campaign.name)),
        h(
          "p.muted",
          t("Rules: {rules} · Dice: {dice}", { rules: gameOf(session).title(), dice: diceName(campaign.dice) }),
          " · ",
          h("a", { href: "#house-rules" }, t("House rules")),
        ),
      ),
      navigation(session, tabs, chosen),
      h("div.column", { key: chosen }, draw(session)),
      decisions(session),
    ],
  };
}
