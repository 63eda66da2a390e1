// What this browser has found out for itself, and must not let its reader miss.

import { copyable } from "../kit/clipboard.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { button, named, note } from "../kit/parts.js";
import { keepsEverything } from "../kit/storage.js";
import { eventLink } from "../table/steps.js";
import { saveReceipts } from "./receipts.js";

const LISTED = 10;

const alarm = (key, title, ...content) =>
  h("div.alarm", { key, role: "alert" }, h("p.alarm-title", "⚠ ", title), content);

export function alarms(session) {
  return [
    pastChanged(session),
    findings(session),
    session.campaign &&
      session.witness.behind &&
      !session.trouble &&
      note("warn", t("The server has not yet proved that its latest receipt continues the earlier ones.")),
    session.you &&
      !keepsEverything() &&
      note(
        "warn",
        t("This browser keeps nothing for this page. Keep your link, and save your receipts before you leave."),
      ),
  ];
}

function pastChanged(session) {
  const found = session.witness.kept.alarm;
  if (!found) return null;
  const goOn = () => {
    saveReceipts(session);
    session.witness.startAnew();
    if (session.campaign) session.outbox?.startAnew(session.campaign.size);
    session.refresh();
  };
  const why = {
    changed: t("The log that the server shows now does not continue the one that it signed for you before."),
    shorter: t("The server now shows fewer events than it signed for you before."),
    unsigned: t("The server gave a receipt that this campaign has not signed. It would prove nothing."),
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
    copyable(t("Evidence"), found.receipts.join("\n")),
    button(t("Save the evidence and go on"), goOn),
  );
}

function findings(session) {
  const all = session.outbox?.kept.findings ?? [];
  const about = (what, wrap) => {
    const found = all.filter((one) => one.what === what);
    const line = ({ n, fight, command, who }) =>
      h(
        "li",
        eventLink(session, { n, fight }),
        command && [" · ", h("code", command)],
        who && [" · ", named(session.sheet(who)?.name)],
      );
    const seen = () => {
      session.outbox.dismiss([what]);
      session.draw();
    };
    return (
      found.length > 0 &&
      wrap(
        h("ul", found.slice(-LISTED).map(line), found.length > LISTED && h("li", "…")),
        button(t("I have seen it"), seen),
      )
    );
  };
  return [
    about("forged", (...rest) =>
      alarm(
        "forged",
        t("Someone acted in your name"),
        h(
          "p",
          t(
            "The log has commands of yours that this browser did not send. If that was not you on another device, tell the group and get a new link.",
          ),
        ),
        rest,
      ),
    ),
    about("other_cut", (...rest) =>
      alarm(
        "cut",
        t("A throw did not use your cut"),
        h("p", t("The server took your random bytes, but the log shows others.")),
        rest,
      ),
    ),
    about("other_log", (...rest) =>
      alarm(
        "log",
        t("The events do not match the receipt"),
        h("p", t("The server showed this browser other events than those that it signed.")),
        rest,
      ),
    ),
    about("stood_in", (...rest) => note("warn", h("p", t("The moderator made a move for you.")), rest)),
  ];
}
