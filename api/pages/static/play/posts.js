// Finished posts for the forum: a round, a fight, or the party's state.

import { reachAdvice } from "../campaign/sharing.js";
import { copy, copyable } from "../kit/clipboard.js";
import { openDialog } from "../kit/dialog.js";
import { h, show } from "../kit/dom.js";
import { language, LANGUAGES, t } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { button, deed, failure, loading } from "../kit/parts.js";
import { picker } from "../kit/shell.js";
import { keep, recall } from "../kit/storage.js";
import { reachOf, site } from "../link/address.js";
import { hasGear } from "./gear.js";
import { groupName, groupsOf, isSplit } from "./groups.js";

const wishesOf = (session) => recall(`posts/${session.id}`, { format: "bbcode", lang: language });
const formats = () => ({ bbcode: "BBCode", markdown: "Markdown", text: t("Plain text") });
const units = () => ({ characters: t("characters"), bytes: t("bytes (MyBB)") });
export const enemyWays = () => ({ numbers: t("In numbers"), words: t("In words") });
const part = (text, index, all) => copyable(t("Part {part} of {parts}", { part: index + 1, parts: all.length }), text, 12);
const [SHORTEST, LONGEST] = [500, 1_000_000];

/** Each format has its own, since a group may post to a forum and to a chat. */
function limitOf(session) {
  const { format, limits } = wishesOf(session);
  return { length: null, unit: "characters", ...limits?.[format] };
}

const groupIn = (session) => (isSplit(session) && groupsOf(session).find(({ id }) => id === wishesOf(session).group)?.id) || "";

function fetchPost(session, fight, round) {
  const [{ format, lang }, limit] = [wishesOf(session), limitOf(session)];
  const query = new URLSearchParams({ format, lang, ...(limit.length && limit), ...(round && { round }) });
  if (fight && wishesOf(session).enemies) query.set("enemies", wishesOf(session).enemies);
  if (!fight && groupIn(session)) query.set("group", groupIn(session));
  if (!fight && wishesOf(session).gear) query.set("gear", "true");
  return session.api.get(fight ? `fights/${fight.number}/post?${query}` : `post?${query}`);
}

/** A post holds a link, which the forum's readers may be unable to open. */
function sayCopied(format) {
  const copied = t("Copied as {format}.", { format: formats()[format] });
  const local = reachOf(site()) === "computer" && t("Links from this server work only on this computer.");
  notify(local ? `${copied} ${local}` : copied, local ? "warn" : "good");
}

/** One click copies the post in the format that was used last. With no `fight`, it is the party's state. */
export function postButton(session, fight, kind) {
  const round = fight?.status === "open" ? fight.round : 0;
  const quickly = async () => {
    const { items } = await fetchPost(session, fight, round);
    if (items.length === 1 && (await copy(items[0]))) sayCopied(wishesOf(session).format);
    else choosePost(session, fight, round);
  };
  return h(
    "span.split",
    deed(round ? t("Copy this round") : t("Copy a post"), quickly, { class: kind }),
    button("▾", () => choosePost(session, fight, round), {
      class: kind,
      "aria-label": t("Format and language of the post"),
    }),
  );
}

/** Copies a roll in the format that was used last. */
export function rollPostButton(session, n) {
  const quickly = async () => {
    const { format, lang } = wishesOf(session);
    const { items } = await session.api.get(`rolls/${n}/post?${new URLSearchParams({ format, lang })}`);
    if (items.length === 1 && (await copy(items[0]))) sayCopied(format);
    else openDialog(t("A post for the forum"), () => items.map(part), { wide: true });
  };
  return deed(t("Copy this roll"), quickly, { class: "small" });
}

function choosePost(session, fight, round) {
  const [parts, limit] = [h("div.column"), h("div")];
  let latest;
  const draw = async () => {
    show(limit, limitChoice(session, wish("limits")));
    show(parts, loading());
    const asked = (latest = fetchPost(session, fight, round));
    const drawn = await asked.then(
      ({ items }) => items.map(part),
      (refusal) => failure(refusal, draw),
    );
    if (asked === latest) show(parts, drawn);
  };
  const wish = (name) => (value) => {
    keep(`posts/${session.id}`, { ...wishesOf(session), [name]: value });
    draw();
  };
  const rounds = Array.from({ length: (fight?.round ?? 0) + 1 }, (_, one) =>
    one ? t("Round {round}", { round: one }) : t("The whole fight"),
  );
  const chooseRound = (value) => {
    round = Number(value);
    draw();
  };
  const { format, lang } = wishesOf(session);
  const groups = { "": t("All groups"), ...Object.fromEntries(groupsOf(session).map((one) => [one.id, groupName(one)])) };
  const choices = [
    picker(t("Format"), formats(), format, wish("format")),
    picker(t("Language"), LANGUAGES, lang, wish("lang")),
    fight && picker(t("Extent"), rounds, String(round), chooseRound),
    fight && session.campaign.version > 1 && picker(t("Enemies"), enemyWays(), wishesOf(session).enemies ?? "numbers", wish("enemies")),
    !fight && isSplit(session) && picker(t("Group"), groups, groupIn(session), wish("group")),
    !fight && hasGear(session) && picker(t("Gear"), { "": t("Left out"), listed: t("Listed") }, wishesOf(session).gear ?? "", wish("gear")),
  ];
  openDialog(t("A post for the forum"), () => [h("div.actions", choices), limit, parts, reachAdvice()], { wide: true });
  draw();
}

/** An empty length leaves it to the server, whose default suits most forums. */
function limitChoice(session, choose) {
  const [{ format, limits }, limit] = [wishesOf(session), limitOf(session)];
  const change = (changed) => choose({ ...limits, [format]: { ...limit, ...changed } });
  const length = h("input", {
    type: "number",
    min: SHORTEST,
    max: LONGEST,
    value: limit.length ?? "",
    placeholder: t("usual"),
    onchange: ({ target }) => target.reportValidity() && change({ length: target.valueAsNumber || null }),
  });
  return h(
    "div.actions",
    { key: format },
    h("label.picker", h("span", t("Longest post")), length),
    limit.length && picker(t("Counted in"), units(), limit.unit, (unit) => change({ unit })),
  );
}
