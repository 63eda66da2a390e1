// What an import would do, and the links of the players that it has invited.

import { kindOf } from "../campaign/fields.js";
import { linkWith } from "../campaign/own-link.js";
import { codeToScan, reachAdvice } from "../campaign/sharing.js";
import { gameOf } from "../games/index.js";
import { poolName, termFor } from "../games/words.js";
import { copyable } from "../kit/clipboard.js";
import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { several } from "../kit/fields.js";
import { duration, listed, t, tn } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { badge, fold, grid, named, note } from "../kit/parts.js";
import { fieldsOf, ownValues } from "./own-fields.js";
import { poolFigure } from "./party.js";

const bite = (hours) => badge(t("Bitten · {time}", { time: duration(hours * 60) }), "bad", "☣︎");

/** A tick for each column that the moderator can take or leave. */
export const columnChoices = ({ optional = [] }) =>
  optional.length > 0 &&
  h(
    "div",
    { "data-private": optional.flatMap((one) => (one.private ? [one.column] : [])).join() },
    several(
      "publish",
      t("Further columns that everyone will see"),
      optional.map(({ column, header }) => [column, named(header)]),
      {
        value: optional.filter(({ taken }) => taken).map(({ column }) => column),
        hint: t("They stay in the log for good. Notes and hidden columns that are not ticked go to the moderator's notes."),
      },
    ),
  );

/** Those ticks, as the API takes them. */
export function chosenColumns(within) {
  const kept = within.firstChild?.dataset.private.split(",") ?? [];
  const ticks = [...within.querySelectorAll("input")];
  const columns = (wanted) => ticks.filter(({ checked }) => checked === wanted).map(({ value }) => value);
  return { publish: columns(true), leave_out: columns(false).filter((one) => !kept.includes(one)) };
}

function made({ fields = [], groups = [], players = [], gear = [] }) {
  const lines = [
    [fields.map((one) => `${one.name} (${kindOf(one)})`), (names) => t("New fields: {names}", { names })],
    [groups, (names) => t("New groups: {names}", { names })],
    [players.map(({ name }) => name), (names) => t("New players, each with a link: {names}", { names })],
    [gear, (names) => t("Carried, with no effect in a fight: {names}", { names })],
  ].filter(([names]) => names.length > 0);
  return lines.map(([names, line]) => h("p", named(line(listed(names)))));
}

function changes({ items, updated = [] }) {
  const label = ({ what, own }) => (own ? what : ({ player: t("Player"), group: t("Group") }[what] ?? termFor(what)));
  const words = (value) => named(typeof value === "boolean" ? (value ? t("Yes") : t("No")) : `${value ?? "–"}`);
  const counted = (value) => (typeof value === "string" ? value.replace(/^(\d+) of (\d+)$/, "$1 / $2") : value);
  const rows = updated.flatMap(({ character, changes }) =>
    changes.map((one) => [
      named(items.find(({ id }) => id === character).name),
      named(label(one)),
      words(counted(one.before)),
      words(counted(one.after)),
    ]),
  );
  return (
    rows.length > 0 && [
      note("warn", t("These characters are there already. The audit lists a change to their sheets as your ruling.")),
      grid(t("Changes"), [t("Name"), t("Sheet"), t("Now"), t("After the import")], rows, { stacked: true }),
    ]
  );
}

export function trial(session, reply) {
  const { items, ignored, notes, upgrade, rows } = reply;
  const fields = [...fieldsOf(session.campaign), ...(reply.fields ?? [])];
  const line = (sheet, index) => [
    [
      named(sheet.name),
      " ",
      sheet.npc && badge(t("NPC")),
      sheet.bitten && bite(rows[index].infection_hours),
      h("p.muted", named([rows[index].player, rows[index].group].filter(Boolean).join(" · "))),
    ],
    poolFigure(sheet.pool),
    [
      gameOf(session).stats(session, sheet),
      ownValues(fields, sheet),
      rows[index].notes.map((words) => h("p.own-text", badge(t("Secret"), "warn"), " ", named(words))),
    ],
  ];
  const found = tn(
    "{n} character found. Nothing is saved yet.",
    "{n} characters found. Nothing is saved yet.",
    items.length,
  );
  return [
    note("good", h("p", reply.changes_nothing ? t("Nothing in this file differs from the campaign.") : found), made(reply)),
    ignored.length > 0 &&
      note(
        "warn",
        h("p", named(t("Columns that are left out: {names}", { names: listed(ignored) }))),
        upgrade && h("p", upgrade),
      ),
    notes.length > 0 &&
      note(
        "warn",
        notes.map((words) => h("p", words)),
      ),
    changes(reply),
    items.length > 0 && grid(t("Party"), [t("Name"), poolName(items[0].pool.name), t("Sheet")], items.map(line), { stacked: true }),
  ];
}

export function imported(session, { added, updated = [], players = [], changes_nothing }) {
  const told = [
    added.length > 0 && tn("{n} character imported.", "{n} characters imported.", added.length),
    updated.length > 0 && tn("{n} character updated.", "{n} characters updated.", updated.length),
    changes_nothing && t("Nothing in this file differs from the campaign."),
  ];
  notify(told.filter(Boolean).join(" ") || t("Done."), "good");
  if (players.length)
    openDialog(t("The players' links"), () => [
      reachAdvice(),
      note("warn", t("Send each player their own link, in private. They are shown only this once.")),
      players.map(({ name, token }) => {
        const link = linkWith(session, token);
        const code = codeToScan(link);
        // Folded, so that a camera sees only its owner's.
        return [copyable(named(name), link, 2), code && fold(name, t("The link, for a camera"), code)];
      }),
    ]);
}
