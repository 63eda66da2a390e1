// The dialogs in which a moderator drafts an encounter, an NPC or a kind of enemy.

import { gameOf } from "../games/index.js";
import { ask } from "../kit/dialog.js";
import { text, tick } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { resume } from "./resuming.js";
import { setUpFight } from "./set-up.js";

/** The API's lists of things by name are lists of rows in a form. */
const asRows = ({ items, ...rest }) => ({
  ...rest,
  items: Object.entries(items ?? {}).map(([name, count]) => ({ name, count })),
});

/** The forms' fields have no `fight.`, `npc.` or `kind.` before their names. */
async function save(session, draft, body, saved) {
  try {
    await session.api.write(draft ? `prepared/${draft.id}` : "prepared", { ...body, revision: draft?.revision });
  } catch (refusal) {
    const faults = Object.entries(refusal.fields ?? {});
    refusal.fields = Object.fromEntries(faults.map(([path, causes]) => [path.replace(/^(fight|npc|kind)\./, ""), causes]));
    throw refusal;
  } finally {
    saved();
  }
}

/** What a set-up can choose from, with the drafts among it. */
export function withDrafts(session, drafts) {
  const kinds = drafts.filter(({ kind }) => kind).map(({ kind }) => kind);
  return {
    npcs: drafts.filter(({ npc }) => npc).map(({ id, name }) => [id, name]),
    view: { ...session, library: { ...session.library, enemies: [...kinds, ...(session.library.enemies ?? [])] } },
  };
}

export function draftEncounter(session, drafts, draft, saved) {
  // These two have no name, so that the form's values stay a set-up whose odds can be asked for.
  const title = text("", t("Name of the draft"), { value: draft?.name, required: true, maxlength: 100 });
  const anyParty = tick("", t("Choose the party when it starts"), {
    value: draft?.any_party ?? true,
    hint: t("A seal then leaves the party out, and the audit says so."),
  });
  const own = () => ({ name: title.querySelector("input").value, any_party: anyParty.querySelector("input").checked });
  setUpFight(session, {
    ...withDrafts(session, drafts),
    title: t("Draft an encounter"),
    submit: t("Save"),
    before: title,
    after: anyParty,
    values: draft?.fight,
    send: (fight) => save(session, draft, { ...own(), fight }, saved),
  });
}

export function draftNpc(session, draft, saved) {
  const game = gameOf(session);
  const dialog = ask(t("Draft an NPC"), [text("name", t("Name"), { required: true }), game.sheetFields(session)], {
    submit: t("Save"),
    send: ({ name, ...sheet }) => save(session, draft, { name, npc: game.sheetFrom(sheet) }, saved),
  });
  if (!draft) return;
  const form = dialog.querySelector("form");
  resume(form, { ...(form.querySelector("[data-list=items]") ? asRows(draft.npc) : draft.npc), name: draft.name });
}

export function draftKind(session, drafts, draft, saved) {
  const { fields, kindFrom } = gameOf(session).kindForm(withDrafts(session, drafts).view, draft?.kind);
  ask(t("Draft a kind of enemy"), fields, {
    submit: t("Save"),
    send: (values) => save(session, draft, { name: values.label, kind: kindFrom(values) }, saved),
  });
}
