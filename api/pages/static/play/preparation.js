// A moderator's drafts: their list, their odds, sealing them and starting them.

import { gameOf } from "../games/index.js";
import { save } from "../kit/clipboard.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { several } from "../kit/fields.js";
import { listed, number, percent, t } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { awaited, badge, button, card, deed, fold, named, note } from "../kit/parts.js";
import { draftEncounter, draftKind, draftNpc, withDrafts } from "./drafting.js";
import { freeCharacters } from "./set-up.js";

const SMALL = { class: "small" };
const prepares = (session) => session.moderates && session.campaign.version > 1;

/** A sheet that is in a fight changes with every blow, so it counts again when the fight is over. */
const atRest = (sheet) => (sheet.fight ? sheet.id : sheet);

function readDrafts(session) {
  const { campaign, characters, library } = session;
  // Playing or unveiling a draft changes it, and a change to an NPC or the library can break its seal.
  const grounds = [campaign.seals, campaign.fights, library, characters.filter(({ npc }) => npc).map(atRest)];
  const version = `${session.fromTimeToTime} ${JSON.stringify(grounds)}`;
  return session.read("prepared", { version, fetch: () => session.api.all("prepared") });
}

/** There is no tab until there is something in it. */
export const preparationTab = (session) =>
  prepares(session) &&
  (location.hash === "#prepared" || session.campaign.seals || readDrafts(session).data?.length > 0) && [
    "prepared",
    t("Preparation"),
    preparation,
  ];

export const privateFileButton = (session) =>
  deed(t("Download drafts and notes"), async () =>
    save(await (await session.api.request("private")).blob(), `private-${session.id.slice(0, 8)}.json`),
  );

function loadPrivateFile(session, saved) {
  const file = h("input", { name: "file", type: "file", required: true });
  ask(t("Load drafts and notes"), h("div.field", h("label", h("span.label", t("File")), file)), {
    submit: t("Load"),
    send: async () => (await session.api.request("private", { method: "POST", body: file.files[0] })).json(),
    done: ({ drafts, notes, passed_over }) => {
      saved();
      notify(t("Drafts added: {drafts}. Notes added: {notes}. Notes passed over: {passed_over}.", { drafts, notes, passed_over }), "good");
    },
  });
}

function start(session, drafts, { id, name, fight, any_party }) {
  const send = async (values) => {
    await session.write("fights", { prepared: id, ...values });
    location.hash = "#table";
  };
  const free = [...freeCharacters(session), ...withDrafts(session, drafts).npcs];
  if (!any_party) return send();
  ask(name, several("party", t("Party"), free, { value: fight.party }), { submit: t("Start the fight"), send });
}

/** A forecast is heavy work, so it is asked for again only when something that goes into it has changed. */
function odds(session, drafts, { id, revision, fight }) {
  const sheets = [...(fight.party ?? []), ...(fight.opponents ?? [])].flatMap((who) => session.sheet(who) ?? []).map(atRest);
  const parts = drafts.filter((one) => !one.fight).map((one) => [one.id, one.revision]);
  const version = JSON.stringify([revision, parts, sheets, session.campaign.settings, session.library]);
  const { data, error } = session.read(`prepared/${id}/odds`, { version });
  if (error) return note("warn", h("p", error.message));
  return data && h("p", h("b", percent(data.win.share)), " ", t("to win"));
}

/** A sealed draft cannot be opened for editing, so its tile says who is in it. */
function cast(session, drafts, fight) {
  const [game, { view, npcs }] = [gameOf(session), withDrafts(session, drafts)];
  const names = (ids = []) => ids.map((id) => session.sheet(id)?.name ?? Object.fromEntries(npcs)[id]);
  const groups = (fight[game.FOES] ?? []).map((group) => `${number(group.count ?? 1)}\u00a0×\u00a0${game.foeName(view, group)}`);
  const [party, foes] = [names(fight.party), [...groups, ...names(fight.opponents)]].map(listed);
  return h("p.muted", named(foes ? t("{party} against {foes}", { party, foes }) : party));
}

const withdrawButton = (session, n) => deed(t("Withdraw the seal"), () => session.write("seals/withdraw", { seal: n }), SMALL);

function tile(session, drafts, draft, saved) {
  const { id, name, fight, npc, seal, played } = draft;
  const edit = () =>
    fight
      ? draftEncounter(session, drafts, draft, saved)
      : npc
        ? draftNpc(session, draft, saved)
        : draftKind(session, drafts, draft, saved);
  const remove = () =>
    ask(name, h("p", t("A deleted draft cannot be brought back.")), {
      submit: t("Delete"),
      danger: true,
      send: () => session.api.request(`prepared/${id}`, { method: "DELETE" }).then(saved),
    });
  return h(
    "li.tile",
    { key: id },
    h(
      "div.tile-head",
      h("h3", named(name)),
      seal && badge(t("Sealed at event {n}", { n: number(seal.n) }), seal.intact ? "good" : "bad"),
      !fight && badge(npc ? t("NPC") : t("Kind of enemy")),
    ),
    played && h("p.muted", t("Played as fight {n}.", { n: played })),
    seal?.intact === false && note("bad", h("p", t("An NPC or the library has changed, so this seal cannot be opened."))),
    fight && cast(session, drafts, fight),
    fight && odds(session, drafts, draft),
    h(
      "div.actions",
      fight
        ? deed(t("Start the fight"), async () => start(session, drafts, draft), { class: "small primary" })
        : deed(t("Show to everyone"), () => session.write(`prepared/${id}/unveil`), SMALL),
      fight && !seal && deed(t("Seal"), () => session.write(`prepared/${id}/seal`), SMALL),
      seal ? withdrawButton(session, seal.n) : [button(t("Edit"), edit, SMALL), button(t("Delete"), remove, SMALL)],
    ),
  );
}

function preparation(session) {
  const reading = readDrafts(session);
  const saved = () => reading.retry();
  return awaited(reading, (drafts) => {
    const lost = (session.campaign.seals ?? []).filter((n) => !drafts.some(({ seal }) => seal?.n === n));
    return [
      card(
        "drafts",
        t("Drafts"),
        [
          button(t("Draft an encounter"), () => draftEncounter(session, drafts, null, saved), { class: "primary" }),
          button(t("Draft an NPC"), () => draftNpc(session, null, saved)),
          gameOf(session).kindForm && button(t("Draft a kind of enemy"), () => draftKind(session, drafts, null, saved)),
        ],
        h(
          "p.muted",
          t(
            "Only moderators see drafts. Seal an encounter, and its audit will show that you prepared it beforehand. It will also count your other seals, withdrawn ones too.",
          ),
        ),
        h(
          "ul.tiles",
          drafts.map((draft) => tile(session, drafts, draft, saved)),
        ),
        !reading.pending &&
          lost.map((n) => note("warn", h("p", t("The draft for the seal from event {n} is not here.", { n })), withdrawButton(session, n))),
      ),
      fold(
        "private file",
        t("Move drafts and notes to another server"),
        h("p", t("No export holds drafts or notes. They move in a file of their own. Do not share it.")),
        h("div.actions", privateFileButton(session), button(t("Load drafts and notes"), () => loadPrivateFile(session, saved))),
      ),
    ];
  });
}
