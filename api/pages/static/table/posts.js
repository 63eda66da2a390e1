// Finished posts for the forum: a round, a fight, or the party's state.

import { copy, copyable } from "../kit/clipboard.js";
import { openDialog } from "../kit/dialog.js";
import { h, show } from "../kit/dom.js";
import { language, LANGUAGES, t } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { button, deed, failure, loading } from "../kit/parts.js";
import { picker } from "../kit/shell.js";
import { keep, recall } from "../kit/storage.js";

const wishesOf = (session) => recall(`posts/${session.id}`, { format: "bbcode", lang: language });
const formats = () => ({ bbcode: "BBCode", markdown: "Markdown", text: t("Plain text") });

function fetchPost(session, fight, round) {
  const query = new URLSearchParams({ ...wishesOf(session), ...(round && { round }) });
  return session.api.get(fight ? `fights/${fight.number}/post?${query}` : `post?${query}`);
}

/** One click copies the post in the format that was used last. With no `fight`, it is the party's state. */
export function postButton(session, fight, kind) {
  const round = fight?.status === "open" ? fight.round : 0;
  const quickly = async () => {
    const { items } = await fetchPost(session, fight, round);
    if (items.length === 1 && (await copy(items[0])))
      notify(t("Copied as {format}.", { format: formats()[wishesOf(session).format] }), "good");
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

function choosePost(session, fight, round) {
  const parts = h("div.column");
  let latest;
  const draw = async () => {
    show(parts, loading());
    const asked = (latest = fetchPost(session, fight, round));
    const part = (text, index, all) =>
      copyable(t("Part {part} of {parts}", { part: index + 1, parts: all.length }), text, 12);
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
  const choices = [
    picker(t("Format"), formats(), format, wish("format")),
    picker(t("Language"), LANGUAGES, lang, wish("lang")),
    fight && picker(t("Extent"), rounds, String(round), chooseRound),
  ];
  openDialog(t("A post for the forum"), () => [h("div.actions", choices), parts], { wide: true });
  draw();
}
