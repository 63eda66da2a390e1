// The proof tab: this browser's receipts, what it sent, and the files to take away.

import { commandName } from "../games/words.js";
import { copyable, save } from "../kit/clipboard.js";
import { h } from "../kit/dom.js";
import { number, realTime, t } from "../kit/language.js";
import { button, card, empty, grid, loading } from "../kit/parts.js";
import { readReceipt } from "../link/receipts.js";
import { eventLink } from "../play/steps.js";
import { campaignDownloads } from "./downloads.js";
import { ownWords } from "./own-link.js";

export function saveReceipts(session) {
  const { evidence, receipts, alarm } = session.witness.kept;
  const sent = (session.outbox?.kept.sent ?? []).map(({ at, path, body, receipt }) =>
    JSON.stringify({ at, path, body, receipt }),
  );
  const lines = [...new Set([...evidence, ...receipts, ...(alarm?.receipts ?? [])]), ...sent, ""];
  save(new Blob([lines.join("\n")], { type: "text/plain" }), `receipts-${session.id.slice(0, 8)}.txt`);
}

export function receipts(session) {
  const latest = readReceipt(session.witness.kept.receipts.at(-1));
  return [
    card(
      "receipts",
      t("Your receipts"),
      button(t("Save them all"), () => saveReceipts(session)),
      h(
        "p",
        t(
          "With a receipt, the server vouches for the campaign's whole past. This browser keeps them, checks that each continues the last, and warns you if one does not.",
        ),
      ),
      latest
        ? copyable(t("The latest, up to event {n}", { n: number(latest.size) }), latest.text)
        : !session.witness.kept.alarm && loading(),
      latest &&
        session.witness.signed === null &&
        h("p.hint", t("This browser has not checked that the receipts are genuine. The offline verifier does that.")),
    ),
    ownWords(session),
    session.outbox && sent(session),
    campaignDownloads(session),
  ];
}

function sent(session) {
  const line = ({ at, command, path, n, used, lost }) => [
    realTime(at),
    command && commandName(command),
    lost
      ? t("Sent before the past changed")
      : [
          n ? eventLink(session, { n, fight: path.match(/^fights\/(\d+)/)?.[1] }) : t("Not seen in the log yet"),
          used && [" · ", t("The throw used your cut ✓")],
        ],
  ];
  const latest = session.outbox.kept.sent.slice(-30).reverse();
  return card(
    "sent",
    t("What you sent"),
    null,
    latest.length
      ? grid(t("What you sent"), [t("When"), t("Command"), t("In the log")], latest.map(line), { stacked: true })
      : empty(t("Nothing yet")),
  );
}
