// The audit's four answers, what they rest on, and the way to check them without this server.

import { download, verifierAdvice, verifierLink } from "../campaign/receipts.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { prose } from "../kit/fields.js";
import { t, tn } from "../kit/language.js";
import { awaited, badge, button, card, english, fold, note } from "../kit/parts.js";
import { eventLink } from "../table/steps.js";

/** A proof goes on to this browser's receipt, unless that would add more events than this. */
const LONGEST_REACH = 20_000;

const names = () => ({ log: t("Log"), rules: t("Rules"), dice: t("Dice"), history: t("The past") });
const answerBadge = (answer, before = "") =>
  ({
    proved: badge(before + t("proved"), "good", "✓"),
    failed: badge(before + t("failed"), "bad", "✕"),
    unproved: badge(before + t("unproved"), "warn", "?"),
  })[answer];

export const checkBadges = (checks) =>
  Object.entries(names()).map(([check, name]) => answerBadge(checks[check], `${name} · `));

function meaning(check, { checks, witnessed }, fight) {
  if (checks[check] === "failed")
    return check === "history" ? t("A receipt was signed for another past.") : t("See what is wrong, above.");
  if (checks[check] === "proved") {
    return {
      log: t("Whole, and signed by this campaign."),
      rules: t("Every outcome follows from the sheets, commands and faces."),
      dice:
        fight.dice === "sealed"
          ? t("Fixed when the fight began. The server's owner could have looked ahead.")
          : t("Every face comes from what was committed."),
      history: t("Unchanged since you got your receipt."),
    }[check];
  }
  if (check === "history")
    return witnessed
      ? t("Your receipts fix it only up to event {n}.", { n: witnessed })
      : t("That takes a receipt that you kept.");
  return check === "dice" && fight.dice === "table" ? t("The faces were typed in.") : t("It could not be checked.");
}

export const readAudit = (session, fight, held) => {
  const receipt = [...held, ...(session.picked.pasted ?? [])];
  const path = `fights/${fight.number}/audit`;
  // A secret can be revealed long after its fight, and then there is more to check.
  const version = `${fight.settings.secret_bites ? session.campaign.size : fight.size} ${receipt.length}`;
  return session.read(path, { version, fetch: () => session.api.ask(path, { receipt }) });
};

export function verdict(session, fight, held) {
  const paste = () =>
    ask(
      t("Check receipts"),
      prose("receipt", t("Receipts, or a whole thread that holds some"), { required: true, rows: 6 }),
      {
        submit: t("Check receipts"),
        send: async ({ receipt }) => {
          const found = await session.api.ask(`fights/${fight.number}/audit`, { receipt: [receipt] });
          session.pick("pasted", [...(session.picked.pasted ?? []), receipt]);
          return found;
        },
        done: () => document.querySelector(".verdict details")?.setAttribute("open", ""),
      },
    );
  const draw = (audit) => [
    !audit.ok &&
      note(
        "bad",
        h("p", h("b", t("The audit failed."))),
        h(
          "ul",
          audit.problems.map(({ n, message }) =>
            h("li", eventLink(session, { n, fight: fight.number }), " · ", english(message)),
          ),
        ),
      ),
    h(
      "dl.checks",
      Object.entries(names()).map(([check, name]) =>
        h("div", h("dt", name), h("dd", answerBadge(audit.checks[check])), h("dd.muted", meaning(check, audit, fight))),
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
    fold(
      "limits",
      t("What this audit cannot show"),
      h("p", t("This is the server's own word."), " ", verifierAdvice()),
      h(
        "ul",
        { lang: "en" },
        audit.limits.map((limit) => h("li", limit)),
      ),
    ),
  ];
  const reach = Math.min(held.at(-1)?.split(".")[2] ?? 0, session.campaign.size);
  const through = reach > fight.size && reach - fight.size <= LONGEST_REACH ? `?through=${reach}` : "";
  const small = { class: "small" };
  return card(
    "verdict",
    t("The server's verdict"),
    null,
    awaited(readAudit(session, fight, held), draw),
    h(
      "div.actions",
      download(session, t("Download the proof"), `fights/${fight.number}/proof${through}`, small),
      verifierLink("small"),
      button(t("Check receipts"), paste, small),
    ),
  );
}
