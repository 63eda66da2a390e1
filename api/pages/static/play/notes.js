// The private notes on a character's sheet.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { prose } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { deed, quoted } from "../kit/parts.js";

const titles = () => ({ player: t("Notes"), moderator: t("The moderator's notes") });
const hints = () => ({
  player: t("This character's player and the moderators can read and change these. They are not in the log."),
  moderator: t("Only moderators can read these. They are not in the log."),
});

async function edit(session, path, reading) {
  const seen = await session.api.get(path);
  const shown = Object.keys(titles()).filter((note) => seen[note]);
  const theirs = h("div");
  const save = async (note, text) => {
    if (text === seen[note].text) return;
    try {
      seen[note] = await session.api.write(path, { note, text, revision: seen[note].revision });
    } catch (refusal) {
      if (refusal.code !== "stale") throw refusal;
      // What was typed stays, beside the other text. Sent again, it replaces that.
      seen[note] = (await session.api.get(path))[note];
      theirs.replaceChildren(h("p", t("It now reads as follows. Save again to replace it.")), quoted(seen[note].text));
      throw refusal;
    }
  };
  const fields = shown.map((note) =>
    prose(note, titles()[note], { value: seen[note].text, hint: hints()[note], rows: 6, maxlength: 10_000 }),
  );
  ask(t("Notes"), [fields, theirs], {
    submit: t("Save"),
    send: async (values) => {
      for (const note of shown) await save(note, values[note] ?? "");
      reading.retry();
    },
  });
}

/** The notes that have text, and the button that edits them. */
export function notesOn(session, { id }) {
  if (session.campaign.version < 2 || !(session.moderates || session.you?.characters.includes(id))) return {};
  const path = `characters/${id}/notes`;
  const reading = session.read(path, { version: `${session.fromTimeToTime} ${session.you.role}` });
  const written = Object.entries(reading.data ?? {}).filter(([, note]) => note?.text);
  return {
    texts: written.map(([note, { text }]) => h("div", { key: `note ${note}` }, h("h3", titles()[note]), quoted(text))),
    button:
      (written.length > 0 || location.hash === `#${id}`) &&
      !session.campaign.successor &&
      deed(t("Notes"), () => edit(session, path, reading)),
  };
}
