// What this browser has found out for itself, and must not let its reader miss.

import { commandName } from "../games/words.js";
import { copyable } from "../kit/clipboard.js";
import { h, show } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { button, named } from "../kit/parts.js";
import { keepsEverything } from "../kit/storage.js";
import { eventLink } from "../play/steps.js";
import { startAgain } from "./own-link.js";
import { saveReceipts } from "./receipts.js";
import { declaredLoss } from "./restores.js";

const LISTED = 5;

const alarm = (key, title, ...content) =>
  h("div.alarm", { key, role: "alert" }, h("p.alarm-title", "⚠ ", title), content);
const remark = (key, tone, ...content) => h("div.note", { key, class: tone, role: "status" }, content);

const panel = document.body.appendChild(h("div.alarms"));

/** They float over the foot of the screen, outside the page, so that nothing moves under a finger when one comes. */
export function showAlarms(session) {
  const warning = (key, words) =>
    !session.picked[`seen ${key}`] &&
    remark(
      key,
      "warn",
      h("p", words),
      button(t("I have seen it"), () => session.pick(`seen ${key}`, true)),
    );
  if (!session.unproved) delete session.picked["seen unproved"];
  show(
    panel,
    pastChanged(session),
    otherKey(session),
    findings(session),
    session.unproved &&
      warning("unproved", t("The server has not yet proved that its latest receipt continues the earlier ones.")),
    session.you &&
      !keepsEverything() &&
      warning(
        "storage",
        t("This browser keeps nothing for this page. Keep your link, and save your receipts before you leave."),
      ),
  );
}

function pastChanged(session) {
  const found = session.witness.kept.alarm;
  if (!found || !session.campaign) return null;
  const goOn = () => {
    saveReceipts(session);
    session.acceptLoss();
  };
  const why = {
    changed: t("The log that the server shows now does not continue the one on your receipts."),
    shorter: t("The server now shows fewer events than you have a receipt for."),
    unsigned: t("The server gave a receipt that is not from this campaign. It would prove nothing."),
  }[found.kind];
  return alarm(
    "past",
    found.kind === "unsigned" ? t("A receipt is not valid") : t("The past has changed"),
    h(
      "p",
      why,
      " ",
      t("This browser checked that itself. A restored backup can cause it too. Show the group these receipts."),
    ),
    found.kind !== "unsigned" && declaredLoss(session.campaign, found.receipts),
    button(t("Save the evidence and go on"), goOn),
    copyable(t("Evidence"), found.receipts.join("\n")),
  );
}

function otherKey(session) {
  const seen = `seen ${session.you?.key}`;
  if (!session.signer.lacksKey || session.picked[seen]) return null;
  return alarm(
    "other-key",
    t("Your link is in use on another device"),
    h(
      "p",
      t("If it is yours, open the link that you saved there. If not, somebody else has used your link: tell the group. Until then, moves made here are flagged as somebody else's."),
    ),
    h(
      "div.actions",
      button(t("Start again on this device"), () => startAgain(session)),
      button(t("I have seen it"), () => session.pick(seen, true)),
    ),
  );
}

function findings(session) {
  const all = session.outbox?.kept.findings ?? [];
  const answer = (label, change) =>
    button(label, () => {
      change(session.outbox);
      session.draw();
    });
  const about = (what, wrap, answers = answer(t("I have seen it"), (outbox) => outbox.dismiss(what))) => {
    const found = all.filter((one) => one.what === what);
    const line = ({ n, fight, command, who }) =>
      h(
        "li",
        eventLink(session, { n, fight }),
        command && [" · ", commandName(command)],
        who && [" · ", named(session.sheet(who)?.name)],
      );
    return (
      found.length > 0 &&
      wrap(
        h("ul", found.slice(-LISTED).map(line), found.length > LISTED && h("li", "…")),
        h("div.actions", answers),
      )
    );
  };
  return [
    about("forged", (...rest) =>
      alarm(
        "forged",
        t("Someone acted in your name"),
        h("p", t("These commands are in your name, and were not yours. Tell the group, and get a new link.")),
        rest,
      ),
    ),
    about("unsigned", (...rest) =>
      alarm(
        "unsigned",
        t("A move in your name is not marked as yours"),
        h("p", t("It did not come from a device with your saved link. If it was not you, tell the group, and get a new link.")),
        rest,
      ),
    ),
    about("altered", (...rest) =>
      alarm(
        "altered",
        t("The log does not show what you sent"),
        h("p", t("The server took your command, but logged something else.")),
        rest,
      ),
    ),
    about("other_cut", (...rest) =>
      alarm(
        "cut",
        t("A throw did not use your cut"),
        h("p", t("The server took your cut, but the log shows another.")),
        rest,
      ),
    ),
    about("other_log", (...rest) =>
      alarm(
        "log",
        t("The events do not match the receipt"),
        h("p", t("The server showed this browser other events than those on its receipt.")),
        rest,
      ),
    ),
    about(
      "elsewhere",
      (...rest) => remark("elsewhere", "plain", h("p", t("Was this you, on another device?")), rest),
      [
        answer(t("Yes, that was me"), (outbox) => outbox.dismiss("elsewhere")),
        answer(t("No, it was not"), (outbox) => outbox.disown()),
      ],
    ),
    about("stood_in", (...rest) => remark("stood_in", "warn", h("p", t("The moderator made a move for you.")), rest)),
  ];
}
