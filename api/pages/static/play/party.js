// The party at a glance.

import { gameOf } from "../games/index.js";
import { poolName, statusBadge } from "../games/words.js";
import { h } from "../kit/dom.js";
import { duration, language, number, t } from "../kit/language.js";
import { awaited, badge, bar, button, card, empty, named } from "../kit/parts.js";
import { addCharacter, importCharacters } from "./entering.js";
import { groupBadge } from "./groups.js";
import { postButton } from "./posts.js";
import { setUpFight } from "./set-up.js";
import { eventLink } from "./steps.js";
import { submissions, submitButton } from "./submissions.js";

export const isLiving = ({ status }) => status !== "dead" && status !== "retired";

/** Below 0, a dark bar grows from the right, towards death at minus the maximum. */
export const poolBar = ({ value, full }) =>
  value < 0
    ? bar(-value / full, "owed", "right")
    : bar(value / full, value * 3 <= full ? "bad" : value * 3 <= full * 2 ? "warn" : "good");

export const poolFigure = ({ value, full }) =>
  h("span.figure", h("b", number(value)), h("small", ` / ${number(full)}`));

export const pool = (one) =>
  h("div.pool", h("p.pool-line", h("span.muted", poolName(one.name)), poolFigure(one)), poolBar(one));

export function biteBadge(session, who) {
  const infection = session.infections.find(({ character }) => character === who);
  const time = infection && duration(infection.minutes_left);
  return (
    infection &&
    badge(infection.secret ? t("Secretly bitten · {time}", { time }) : t("Bitten · {time}", { time }), "bad", "☣︎")
  );
}

export function playedBy(session, sheet) {
  const player = session.members.find(({ characters }) => characters.includes(sheet.id));
  const delegate = session.members.find(({ id, has_token }) => id === sheet.delegate && has_token);
  const own = player && (player.has_token ? player.label : `${player.label} (${t("Link revoked")})`);
  return named([sheet.npc ? t("NPC") : own, delegate?.label].filter(Boolean).join(" → "));
}

const tile = (session, sheet, epitaph) =>
  h(
    "li.tile",
    { key: sheet.id, class: sheet.status },
    h(
      "div.tile-head",
      h("h3", h("a", { href: `#${sheet.id}` }, named(sheet.name))),
      h("span.muted", playedBy(session, sheet)),
    ),
    epitaph && h("p.epitaph", named(epitaph.summary), " ", epitaph.fight && eventLink(session, epitaph, t("Replay"))),
    pool(sheet.pool),
    gameOf(session).stats(session, sheet),
    h("p.badges", statusBadge(sheet.status), biteBadge(session, sheet.id), groupBadge(session, sheet)),
  );

const tiles = (session, sheets, epitaphs = []) =>
  sheets.length > 0 &&
  h(
    "ul.tiles",
    sheets.map((sheet) => tile(session, sheet, epitaphs.find(({ character }) => character === sheet.id))),
  );

/** How each died is asked only once it is opened. */
function memorial(session, gone) {
  const [path, dead] = [`memorial?lang=${language}`, gone.filter(({ status }) => status === "dead")];
  const version = JSON.stringify(dead.map(({ id, name }) => [id, name]));
  const reading = session.picked.memorial && dead.length > 0 && session.read(path, { version, fetch: () => session.api.all(path) });
  return h(
    "details.fold",
    { key: "gone", ontoggle: ({ target }) => session.pick("memorial", target.open) },
    h("summary", `${t("Dead and retired")} (${gone.length})`),
    reading?.error && awaited(reading),
    tiles(session, gone, reading?.data),
  );
}

export function party(session) {
  const [living, gone] = [session.characters.filter(isLiving), session.characters.filter((sheet) => !isLiving(sheet))];
  const entering = (kind) =>
    session.moderates
      ? [
          button(t("Add a character"), () => addCharacter(session), { class: kind }),
          button(t("Import a spreadsheet"), () => importCharacters(session), { class: kind }),
        ]
      : submitButton(session, kind);
  if (!session.characters.length) {
    const advice = session.moderates
      ? t("Type them in, or bring the spreadsheet that you already have, with its wounds and infections.")
      : t("The moderator has not entered any.");
    return card("party", t("Party"), null, empty(t("No characters yet"), advice, entering("primary")), submissions(session));
  }
  const free = living.some(({ fight, status }) => !fight && status === "able") && session.campaign.open_fights.length > 0;
  return card(
    "party",
    t("Party"),
    postButton(session, null, "small"),
    tiles(session, living),
    submissions(session),
    gone.length > 0 && memorial(session, gone),
    h(
      "div.actions",
      session.moderates && free && button(t("Set up another fight"), () => setUpFight(session), { class: "small" }),
      entering("small"),
    ),
  );
}
