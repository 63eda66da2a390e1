// The verdict on a fight: its standing, its flags, what the receipts showed, and the way to check it elsewhere.

import { proofDownloads, verifierAdvice, verifierLink } from "../campaign/downloads.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { prose } from "../kit/fields.js";
import { language, t, tn } from "../kit/language.js";
import { awaited, badge, button, card, fold, note } from "../kit/parts.js";
import { trustedKeys } from "../link/trust.js";
import { eventLink } from "../play/steps.js";
import { flagLines } from "./flags.js";
import { paced } from "./pacing.js";
import { signerLines } from "./signers.js";
import { witnessNotes } from "./witnesses.js";

/** A saved thread may hold hundreds of receipts with the same fault. */
const MOST_SAID = 3;

const names = () => ({ log: t("Log"), rules: t("Rules"), dice: t("Dice"), history: t("The past") });
const answerBadge = (answer) =>
  ({
    proved: badge(t("proved"), "good", "✓"),
    failed: badge(t("failed"), "bad", "✕"),
    unproved: badge(t("unproved"), "warn", "?"),
  })[answer];

/** What the four checks come to: a tone, a headline, and whom it accuses or what it leaves open. */
export function standingOf(checks, { open = false, typed = false, blind = false } = {}) {
  const accused = t("The server vouched for it, so whoever runs the server must answer for it.");
  if (checks.log === "failed") return ["warn", t("The file is altered or incomplete."), t("That accuses nobody.")];
  if (checks.rules === "failed") return ["bad", t("An event breaks the rules."), accused];
  if (checks.dice === "failed") return ["bad", t("A die is not the one that was fixed beforehand."), accused];
  if (checks.history === "failed")
    return [
      "bad",
      t("The server has vouched for two different pasts."),
      t("Whoever runs the server rewrote it, or restored an older backup."),
    ];
  return [
    "good",
    open ? t("The rules have been kept so far.") : t("The rules were kept."),
    typed
      ? t("The faces were typed in, so nothing is known of them.")
      : blind
        ? t("Nobody could foresee a throw or try it again, if the witness whom you trust is honest.")
        : t("Whoever runs the server could still have chosen the dice. If a stranger runs it, this is a good answer."),
  ];
}

function standing(session, audit, fight) {
  const how = { open: fight.status === "open", typed: fight.dice === "table", blind: audit.standing === "blind" };
  const [tone, headline, rest] = standingOf(audit.checks, how);
  const problem = ({ n, message }) => h("li", eventLink(session, { n, fight: fight.number }), " · ", message);
  return h(
    "div.note.standing",
    { class: tone },
    h("p.headline", headline),
    h("p", rest),
    audit.problems.length > 0 && h("ul", audit.problems.slice(0, MOST_SAID).map(problem)),
  );
}

function pastWords({ checks, witnessed, fights, explained }) {
  if (fights[0]?.witnesses?.some(({ trusted, cosigned }) => trusted && cosigned)) return explained.history;
  if (checks.history === "proved") return t("Your receipts show that this is the past that you saw.");
  return witnessed
    ? t("Your receipts fix the past only up to event {n}.", { n: witnessed })
    : t("No receipt shows yet that this is the past that you saw.");
}

function receiptNotes(audit) {
  const doubt = (status, counted) => {
    const readings = audit.receipts.filter((one) => one.status === status);
    const said = readings.slice(0, MOST_SAID).map(({ message }) => h("li", message));
    return said.length > 0 && note("warn", h("p", h("b", counted(readings.length))), h("ul", said));
  };
  return h(
    "div.column.receipt-notes",
    audit.checks.history !== "failed" &&
      h(
        "p.muted",
        pastWords(audit),
      ),
    doubt("unusable", (n) => tn("{n} receipt is unusable.", "{n} receipts are unusable.", n)),
    doubt("outside", (n) => tn("{n} receipt could not be checked.", "{n} receipts could not be checked.", n)),
  );
}

const theRest = (audit) =>
  fold(
    "limits",
    t("The four checks, and their limits"),
    h(
      "dl.checks",
      Object.entries(names()).map(([check, name]) =>
        h("div", h("dt", name), h("dd", answerBadge(audit.checks[check])), h("dd.muted", audit.explained[check])),
      ),
    ),
    audit.pending > 0 &&
      h(
        "p.muted",
        tn(
          "{n} secret event is not checked until it is revealed.",
          "{n} secret events are not checked until they are revealed.",
          audit.pending,
        ),
      ),
    h("p", t("This is the server's own word."), " ", verifierAdvice()),
    h(
      "ul",
      audit.limits.map((limit) => h("li", limit)),
    ),
  );

export const readAudit = (session, fight, held) => {
  const receipt = [...held, ...(session.picked.pasted ?? []).map(({ text }) => text)];
  const path = `fights/${fight.number}/audit`;
  // A secret can be revealed long after its fight, and a seat can change with no event of an open one.
  const moving = fight.settings.secret_bites || fight.status === "open";
  const trust = (fight.witnesses ?? []).map(({ key }) => key).filter((key) => trustedKeys(session.id).includes(key));
  const size = paced(session, path, moving || trust.length ? session.campaign.size : fight.size);
  const version = `${size} ${receipt.length} ${trust} ${language}`;
  return session.read(path, { version, fetch: () => session.api.ask(path, { receipt, trust }) });
};

export function verdict(session, fight, held, steps) {
  const pasted = () => session.picked.pasted ?? [];
  const paste = () =>
    ask(
      t("Check receipts"),
      prose("receipt", t("Receipts, or a whole thread that holds some"), { required: true, rows: 6 }),
      {
        submit: t("Check receipts"),
        send: async ({ receipt }) => {
          const { receipts } = await session.api.ask(`fights/${fight.number}/audit`, { receipt: [receipt] });
          const sizes = receipts.filter(({ status }) => status !== "unusable").map(({ size }) => size);
          session.pick("pasted", [{ text: receipt, sizes }, ...pasted()]);
        },
        done: () => document.querySelector(".verdict").focus(),
      },
    );
  const draw = (audit) => [
    standing(session, audit, fight),
    audit.checks.log === "proved" && [flagLines(session, audit, steps), signerLines(session, audit)],
    witnessNotes(session, audit),
    receiptNotes(audit),
    theRest(audit),
  ];
  const reading = readAudit(session, fight, held);
  return card(
    "verdict",
    t("The server's verdict"),
    null,
    awaited(reading, draw),
    proofDownloads(
      session,
      fight,
      reading.data,
      pasted().flatMap(({ sizes }) => sizes),
      verifierLink("small"),
      button(t("Check receipts"), paste, { class: "small" }),
    ),
  );
}
