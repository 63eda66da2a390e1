// Entering characters: typed, or from a spreadsheet that is shown before anything is saved.

import { download } from "../campaign/downloads.js";
import { gameOf } from "../games/index.js";
import { ask } from "../kit/dialog.js";
import { h, show } from "../kit/dom.js";
import { prose, row, text, tick, whole } from "../kit/fields.js";
import { colon, language, t } from "../kit/language.js";
import { explain } from "../kit/notices.js";
import { loading, note } from "../kit/parts.js";
import { groupField } from "./groups.js";
import { chosenColumns, columnChoices, imported, trial } from "./import-preview.js";

export function addCharacter(session) {
  const game = gameOf(session);
  const fields = [
    text("name", t("Name"), { required: true }),
    game.sheetFields(session),
    row(whole("infection_hours", t("Hours left, if bitten already"), { min: 1 })),
    groupField(session),
    tick("npc", t("A non-player character")),
  ];
  ask(t("Add a character"), fields, {
    submit: t("Add"),
    send: (values) => session.write("characters", game.sheetFrom(values)),
  });
}

const OF_THE_FILE = ["file", "worksheet"];
const TYPING = 400;

/** A write is known again by its file's name and size, so each `edition` of the pasted text has its own name. */
function upload({ file, pasted, worksheet }, edition, columns) {
  const body = new FormData();
  body.append("file", file ?? new File([pasted ?? ""], `pasted-${edition}.txt`));
  if (worksheet) body.append("worksheet", worksheet);
  for (const [name, chosen] of Object.entries(chosenColumns(columns))) if (chosen.length) body.append(name, chosen.join());
  body.append("lang", language);
  return body;
}

export function importCharacters(session) {
  const preview = h("div.preview", { "aria-live": "polite" });
  const which = h("div", { hidden: true }, text("worksheet", t("Worksheet")));
  const columns = h("div.whole-row");
  let [timer, tries] = [null, 0];
  const tryOut = async (values, mine) => {
    const body = upload(values, mine, columns);
    const [found, asksWhich, choices] = await session.api.ask("characters/import?dry_run=true", body).then(
      (reply) => [trial(session, reply), false, columnChoices(reply)],
      (refusal) => [faults(refusal), !!refusal.fields?.worksheet],
    );
    if (mine !== tries) return;
    show(preview, found);
    if (!columns.firstChild) show(columns, choices);
    if (asksWhich) which.hidden = false;
  };
  // A file and pasted text displace each other, so that what is imported is what was shown.
  const onchange = (form, changed) => {
    const { file, pasted, worksheet } = form.elements;
    const ticked = columns.contains(changed);
    if (!ticked) show(columns);
    if (changed !== worksheet && !ticked) {
      for (const other of [file, pasted, worksheet]) if (other !== changed) other.value = "";
      which.hidden = true;
    }
    const values = { file: file.files[0], pasted: pasted.value, worksheet: worksheet.value };
    const [given, mine] = [values.file || values.pasted.trim(), ++tries];
    file.required = !given;
    clearTimeout(timer);
    show(preview, given && loading());
    if (given) timer = setTimeout(() => tryOut(values, mine), changed === file || ticked ? 0 : TYPING);
  };
  const fields = [
    text("file", t("A CSV or .xlsx file"), {
      type: "file",
      required: true,
      accept: ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.fods",
      // Otherwise a browser ignores the same file, chosen again after it was mended.
      onclick: ({ target }) => {
        if (!target.value) return;
        target.value = "";
        onchange(target.form, target);
      },
      hint: [
        t("Also .ods and .xls."),
        t(
          "One row for each character, with English, German or French headers. You see the result before anything is saved.",
        ),
      ].join(" "),
    }),
    which,
    prose("pasted", t("Or paste the sheets"), {
      rows: 4,
      spellcheck: "false",
      hint: t("Cells copied from a spreadsheet, or forum posts with lines such as “Name: Mira”."),
    }),
    h(
      "div.actions",
      download(session, t("Download a blank sheet"), `characters/template.csv?lang=${language}`, { class: "small" }),
    ),
    columns,
    preview,
  ];
  ask(t("Import a spreadsheet"), fields, {
    submit: t("Import"),
    wide: true,
    onchange,
    send: (values) => session.write("characters/import", upload(values, tries, columns)),
    done: (reply) => imported(session, reply),
  });
}

function faults(refusal) {
  const places = Object.entries(refusal.fields ?? {});
  if (!places.length) return note("bad", explain(refusal));
  return note(
    "bad",
    h("p", t("Nothing was saved.")),
    h(
      "ul",
      places.map(([place, causes]) => h("li", !OF_THE_FILE.includes(place) && [h("b", place), colon()], causes.join(" "))),
    ),
  );
}
