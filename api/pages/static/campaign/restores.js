// Declaring a restore from an older backup, and raising its loss.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { prose, reason } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { button, deed, named, note } from "../kit/parts.js";

/** Not through the session's outbox, since the log has the receipt's size in place of the text that is sent. */
const write = (session, path, values) => session.api.write(path, values).then(() => session.refresh());

const receiptField = (session, required) => {
  const { alarm, evidence } = session.witness.kept;
  return prose("receipt", t("The highest lost receipt"), {
    required,
    value: [...evidence, ...(alarm?.receipts ?? [])].join("\n"),
    hint: t("Paste any text with receipts from before the restore. The highest lost one counts."),
  });
};

const declare = (session) =>
  ask(
    t("Declare a restore"),
    [
      reason(),
      receiptField(session, false),
      note("warn", h("p", t("Every character is flagged. Open fights go on without their witnesses."))),
    ],
    { submit: t("Declare a restore"), send: (values) => write(session, "restores", values) },
  );

const raise = (session) =>
  ask(t("More was lost"), receiptField(session, true), {
    submit: t("Save"),
    send: (values) => write(session, "restores/loss", values),
  });

const line = ({ n, reason, lost }) =>
  h("li", { key: n }, named(reason), lost > 0 && [" · ", t("Events up to {n} were lost.", { n: lost })]);

export function restoresOffer(session) {
  const { version, successor, restores, unresumed = [] } = session.campaign;
  const small = { class: "small" };
  const resume = (fight) => deed(t("Resume fight {fight}", { fight }), () => session.write(`fights/${fight}/resume`), small);
  return (
    version > 1 &&
    !successor &&
    h(
      "li.offer",
      { key: "restores" },
      h("p", t("If the host has gone back to an older backup, say so here before play goes on.")),
      restores && h("ul", restores.map(line)),
      h(
        "div.actions",
        button(t("Declare a restore"), () => declare(session), small),
        restores && [button(t("More was lost"), () => raise(session), small), unresumed.map(resume)],
      ),
    )
  );
}

/** For the alarm about a changed past, whose first receipt is the one that this browser held. */
export function declaredLoss({ restores = [] }, [held]) {
  const size = Number(held?.split(".")[2]);
  const restore = restores.findLast(({ lost }) => size <= lost);
  return restore && h("p", t("The moderator has declared this loss:"), " ", named(restore.reason));
}
