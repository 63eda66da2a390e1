// The front page's list of what waits for this browser's seats, in all their campaigns.

import { fightTitle } from "./games/words.js";
import { h } from "./kit/dom.js";
import { listed, realTime, t } from "./kit/language.js";
import { card, named } from "./kit/parts.js";
import { Api, Refusal } from "./link/api.js";
import { knownCampaigns, useToken } from "./link/seats.js";

const AGAIN = 60_000;
const PLACES = { dispute: "#disputes" };

const found = new Map();
const keyOf = (campaign, seat) => `${campaign.id} ${seat.member}`;
const everySeat = () => knownCampaigns().flatMap((campaign) => campaign.seats.map((seat) => [campaign, seat]));

/** Looks now, whenever the reader comes back to the page, and once a minute while they stay. */
export function watchSeats(redraw) {
  const lookAt = async ([campaign, seat]) => {
    const { items } = await new Api(`campaigns/${campaign.id}`, seat.token).get("awaited").catch((refusal) => {
      // The campaign's own page says what is wrong with a seat.
      if (!(refusal instanceof Refusal)) throw refusal;
      return { items: [] };
    });
    found.set(keyOf(campaign, seat), items);
  };
  const look = () => !document.hidden && everySeat().length > 0 && Promise.all(everySeat().map(lookAt)).then(redraw);
  document.addEventListener("visibilitychange", look);
  setInterval(look, AGAIN);
  look();
}

const titles = () => ({
  move: t("Your move"),
  cut: t("Open the fight, so that your page can cut the dice"),
  roll: t("You are asked for a roll"),
  dispute: t("A dispute waits for your decision"),
  submission: t("A submitted character waits for your answer"),
});

function line({ campaign, seat, what, fight, fight_name, names, due }) {
  const sit = () => useToken(campaign.id, seat.token);
  const about = [
    campaign.name,
    fight && fightTitle({ number: fight, name: fight_name }),
    listed(names),
    due && t("Until {time}.", { time: realTime(due) }),
  ];
  return h(
    "li.entry",
    { key: `${keyOf(campaign, seat)} ${what} ${fight}` },
    h(
      "div",
      h("a.entry-title", { href: `/c/${campaign.id}${PLACES[what] ?? ""}`, onclick: sit }, titles()[what]),
      h("p.muted", about.filter(Boolean).flatMap((part, at) => [at > 0 && " · ", named(part)])),
    ),
  );
}

/** Nothing while nothing waits. The nearest deadline comes first. */
export function awaiting() {
  const waits = everySeat()
    .flatMap(([campaign, seat]) => (found.get(keyOf(campaign, seat)) ?? []).map((one) => ({ ...one, campaign, seat })))
    .filter(({ what }) => titles()[what])
    .sort((one, other) => (one.due ?? Number.MAX_VALUE) - (other.due ?? Number.MAX_VALUE));
  return waits.length > 0 && card("awaiting", t("Waiting for you"), null, h("ul.entries", waits.map(line)));
}
