// The replay of one fight, open to anyone who may see the campaign.

import { disputesOf, openDispute } from "../campaign/disputes.js";
import { openCampaign } from "../campaign/frame.js";
import { luck } from "../campaign/records.js";
import { gameOf } from "../games/index.js";
import { fightTitle, outcomeBadge } from "../games/words.js";
import { h } from "../kit/dom.js";
import { language, t } from "../kit/language.js";
import { awaited, button, empty, named } from "../kit/parts.js";
import { Witness } from "../link/witness.js";
import { isMyMove } from "../play/awaited.js";
import { postButton } from "../play/posts.js";
import { choices } from "./choices.js";
import { fateButton } from "./fate.js";
import { nameableTitle } from "./naming.js";
import { holdWhileUnseen, ownMove } from "./own-move.js";
import { paced } from "./pacing.js";
import { Stepper } from "./stepper.js";
import { readAudit, verdict } from "./verdict.js";

export function open({ campaign, fight: number, token }) {
  // A receipt that came with this page would prove nothing about the past, so only older ones are put to the audit.
  const older = new Witness(null, campaign).held;
  let stepper;
  openCampaign(campaign, token, (session) => {
    const held = older.filter((receipt) => !session.witness.kept.evidence.includes(receipt));
    stepper ??= new Stepper(session);
    holdWhileUnseen(session);
    const title = t("Fight {number}", { number });
    const home = h("a", { href: `/c/${session.id}` }, "← ", named(session.campaign.name));
    if (number < 1 || number > session.campaign.fights)
      return { title, content: h("div.shut", h("h1", title), empty(t("There is no such fight."), null, home)) };
    const story = session.read(`story ${number}`, { fetch: (known) => fetchStory(session, number, known) });
    const draw = (fight) => [
      h(
        "div.page-head",
        h("div", h("p", home), h("h1", nameableTitle(session, fight), " ", outcomeBadge(fight.status))),
        h(
          "div.actions",
          fight.combatants.map(
            (one) =>
              session.sheet(one.id) && cameToGrief(one, story.data ?? []) && fateButton(session, session.sheet(one.id)),
          ),
          postButton(session, fight),
          session.mayWrite && button(t("Dispute this fight"), () => openDispute(session, number)),
        ),
      ),
      h(
        "div.column",
        h(
          "div.halves",
          verdict(session, fight, held, story.data ?? []),
          choices(session, fight, story.data ?? [], readAudit(session, fight, held).data),
        ),
        disputesOf(session, number),
        awaited(story, (steps) => stepper.draw(fight, steps)),
        fight.story && narration(session, fight),
        luck(session, `fights/${number}/luck`, paced(session, "luck", fight.size)),
      ),
    ];
    const shown = session.fights.find((fight) => fight.number === number);
    const reading = shown ? { data: shown } : session.read(`fights/${number}`);
    const heading = `${fightTitle(reading.data ?? { number })} · ${session.campaign.name}`;
    return {
      title: shown && isMyMove(session, shown) ? `● ${t("Your move")} · ${heading}` : heading,
      content: [ownMove(session, number), awaited(reading, draw)],
    };
  });
}

/** A fight can be narrated long after it has left the dashboard. */
function narration(session, fight) {
  const telling = gameOf(session).story(session, fight);
  return telling && h("section.card", { key: "narration" }, telling);
}

const cameToGrief = ({ id, status }, steps) =>
  ["down", "dead"].includes(status) || steps.some(({ who, tone, undone }) => who === id && tone === "grave" && !undone);

/** Only what is new is fetched, unless a rewind or a reveal may have changed how earlier steps are told. */
async function fetchStory(session, number, known = []) {
  const path = `fights/${number}/story?lang=${language}`;
  if (!known.length || known.some(({ kind }) => kind === "withheld")) return session.api.all(path);
  const fresh = await session.api.all(path, known.at(-1).n);
  return fresh.some(({ kind }) => kind === "fight_rewound") ? session.api.all(path) : [...known, ...fresh];
}
