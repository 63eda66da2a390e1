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

export function open({ campaign, token }) {
  let current;
  addEventListener("hashchange", () => {
    current?.draw();
    scrollTo(0, 0);
  });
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

/** A player is here to play, so all that only records is behind one entry. */
function navigation(session, tabs, chosen) {
  const link = ([name, label]) => h("a", { key: name, href: `#${name}`, "aria-current": name === chosen && "page" }, label);
  const bar = (label, ...links) => h("nav.tabs", { key: label, "aria-label": label }, links);
  if (session.you?.role !== "player") return bar(t("Campaign"), tabs.map(link));
  const records = tabs.filter(([name]) => RECORDS.includes(name));
  const [inside, disputed] = [RECORDS.includes(chosen), session.campaign.open_disputes.length];
  const entry = h(
    "a",
    { key: "records", href: "#log", "aria-current": inside && "true" },
    t("Records"),
    disputed > 0 && !inside && badge(disputed, "accent"),
  );
  return [
    bar(t("Campaign"), tabs.filter((tab) => !records.includes(tab)).map(link), entry),
    inside && bar(t("Records"), records.map(link)),
  ];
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
