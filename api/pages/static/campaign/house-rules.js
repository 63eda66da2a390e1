// The campaign's house rules on one page, and the file that takes them to another campaign.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { language, t } from "../kit/language.js";
import { awaited, button, card, fold, named } from "../kit/parts.js";
import { download } from "./downloads.js";
import { faultIn } from "./moving.js";

const MOST_BYTES = 2 ** 20;

/** An editor may have saved it as UTF-16. */
async function readFile(file) {
  if (file.size > MOST_BYTES) throw faultIn("file", t("This is not a file of house rules."));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : "utf-8";
  try {
    const rules = JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
    if (rules.format.startsWith("reckon-house-rules/")) return rules;
  } catch {}
  throw faultIn("file", t("This is not a file of house rules."));
}

function load(session) {
  const file = h("input", { name: "file", type: "file", required: true });
  const send = async () => {
    const rules = await readFile(file.files[0]);
    if (rules.rules !== session.campaign.rules) throw faultIn("file", t("These house rules are for another game."));
    return session.write("house-rules", rules);
  };
  ask(
    t("Load house rules"),
    [
      h("p", t("The file's settings replace yours, and its library is added to yours. An open fight keeps its own.")),
      h("div.field", h("label", h("span.label", t("File")), file)),
    ],
    { submit: t("Load"), send, done: t("Saved.") },
  );
}

const list = (pairs) =>
  h(
    "dl.house-rules",
    pairs.map(([term, ...told]) => h("div", h("dt", term), h("dd", told))),
  );

const setting = ({ label, value, usual }) => [
  label,
  h("b", value),
  usual !== null && [" ", h("span.muted", t("(usually {value})", { value: usual }))],
];

export function houseRules(session) {
  const mayLoad = session.moderates && session.mayWrite && session.campaign.version > 1;
  return awaited(session.read(`house-rules?lang=${language}`), ({ settings, library }) => {
    const changed = settings.filter(({ usual }) => usual !== null);
    return card(
      "own-rules",
      t("House rules"),
      [
        session.moderates && session.mayWrite && h("a.button", { href: "#settings" }, t("Change")),
        download(session, t("Save as a file"), "house-rules.json"),
        mayLoad && button(t("Load house rules"), () => load(session)),
      ],
      changed.length + library.length === 0 && h("p", t("This campaign plays the game as the manual has it.")),
      changed.length > 0 && list(changed.map(setting)),
      library.map(({ shelf, label, entries }) => [
        h("h3.shelf", { key: shelf }, label),
        list(entries.map(({ name, text }) => [named(name), named(text)])),
      ]),
      h("p.hint", t("A replay also says “house rule” where the game's text is silent. Those rules come with Dead Reckoning, not from your moderator.")),
      fold("usual settings", t("Settings that are as usual"), list(settings.filter(({ usual }) => usual === null).map(setting))),
    );
  });
}
