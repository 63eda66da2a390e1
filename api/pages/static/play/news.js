// Announces deaths and endings to everyone who has the page open, and keeps an ended fight on the table.

import { isLeftBehind, outcomeName } from "../games/words.js";
import { t } from "../kit/language.js";
import { announce } from "../kit/notices.js";
import { Refusal } from "../link/api.js";

const known = new WeakMap();

/** Call it at each drawing. What had happened before the page was opened is no news. */
export function watchForNews(session) {
  const before = known.get(session);
  const now = {
    dead: new Set(session.characters.filter(({ status }) => status === "dead").map(({ id }) => id)),
    open: session.campaign.open_fights,
    ended: before?.ended ?? [],
  };
  known.set(session, now);
  if (!before) return;
  const ended = before.open.filter((number) => !now.open.includes(number));
  if (now.open.some((number) => !before.open.includes(number))) now.ended = [];
  now.ended = [...now.ended, ...ended];
  const died = [...now.dead].filter((who) => !before.dead.has(who));
  const news = [...died.map((who) => death(session, who)), ...ended.map((number) => ending(session, number))];
  if (news.length) Promise.all(news).then((sentences) => announce(sentences.join(" ")));
}

/** News is told even if its details cannot be fetched. */
const details = (session, path) =>
  session.api.get(path).catch((refusal) => {
    if (!(refusal instanceof Refusal)) throw refusal;
  });

async function death(session, who) {
  const history = await details(session, `characters/${who}/history?order=newest&limit=10`);
  const cause = history?.items.find(({ what }) => what === "death")?.cause;
  const sheet = session.sheet(who);
  return cause === "infection" ? t("{name} has died of the infection.", sheet) : t("{name} has died.", sheet);
}

async function ending(session, number) {
  const fight = await details(session, `fights/${number}`);
  if (!fight || fight.status === "open") return t("Fight {number} is over.", { number });
  return [
    fight.name
      ? t("“{name}” is over: {outcome}.", { name: fight.name, outcome: outcomeName(fight.status) })
      : t("Fight {number} is over: {outcome}.", { number, outcome: outcomeName(fight.status) }),
    ...fight.combatants.filter((one) => isLeftBehind(fight.status, one)).map((one) => t("{name} is left behind.", one)),
  ].join(" ");
}

/** The session's fights, and after them those that have ended on this page since a fight last began. */
export function fightsOnTable(session) {
  const missing = (known.get(session)?.ended ?? []).filter((n) => !session.fights.some(({ number }) => number === n));
  const versionOf = (number) => session.latest.find(({ fight }) => fight === number)?.n ?? 0;
  const ended = missing.map((number) => session.read(`fights/${number}`, { version: versionOf(number) }).data);
  return [...session.fights, ...ended.filter((fight) => fight && fight.status !== "open")];
}
