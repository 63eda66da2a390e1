// Challenging a fight, discussing it, and the moderator's decision.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice, prose } from "../kit/fields.js";
import { form } from "../kit/form.js";
import { realTime, t } from "../kit/language.js";
import { badge, button, card, empty, named, quoted } from "../kit/parts.js";
import { checkBadges } from "../replay/verdict.js";
import { eventLink, replayAddress } from "../table/steps.js";
import { paged } from "./records.js";

export const openDispute = (session, fight, event) =>
  ask(
    event ? t("Dispute event {n}", { n: event }) : t("Dispute fight {number}", { number: fight }),
    prose("text", t("What is wrong, as you see it?"), {
      required: true,
      hint: t("Everyone sees it. The server audits the fight, and records the verdict with your words."),
    }),
    {
      submit: t("Open the dispute"),
      send: (values) => session.write("disputes", { fight, event, ...values }),
      done: t("The dispute is open."),
    },
  );

export const disputes = (session) =>
  paged(session, "disputes?order=newest&limit=10", "after", (items) =>
    items.length
      ? items.map((one) => dispute(session, one))
      : card(
          "disputes",
          t("Disputes"),
          null,
          empty(
            t("Nobody has disputed anything"),
            t("A member can challenge a fight, or one event of it, from its replay."),
          ),
        ),
  );

const remark = ({ name, at, text }, ...more) =>
  h("div.remark", h("p", h("b", named(name)), " ", h("span.muted", realTime(at)), " ", more), quoted(text));

function dispute(session, one) {
  const path = `disputes/${one.number}`;
  const standing = () =>
    !one.decision
      ? badge(t("Open"), "accent", "●")
      : one.decision.upheld
        ? badge(t("Upheld"), "good", "✓")
        : badge(t("Rejected"), "plain", "✕");
  const decide = () =>
    ask(
      t("Decide"),
      [
        choice(
          "upheld",
          t("Decision"),
          [
            ["no", t("Rejected")],
            ["yes", t("Upheld")],
          ],
          { hint: t("A remedy is a rewind or a ruling of its own.") },
        ),
        prose("text", t("Reason"), { required: true }),
      ],
      {
        submit: t("Decide"),
        send: ({ upheld, text }) => session.write(`${path}/decision`, { upheld: upheld === "yes", text }),
      },
    );
  return card(
    `dispute ${one.number}`,
    [t("Dispute {number}", one), " ", standing()],
    session.moderates && !one.decision && button(t("Decide"), decide, { class: "primary" }),
    h(
      "p",
      h("a", { href: replayAddress(session, one.fight) }, t("Fight {number}", { number: one.fight })),
      one.event && [" · ", eventLink(session, { n: one.event, fight: one.fight })],
    ),
    remark(one),
    h("p.badges", h("span.muted", t("The server's audit at the time")), checkBadges(one.verdict)),
    one.comments.map((comment) => remark(comment)),
    one.decision && remark(one.decision, standing()),
    session.you &&
      !one.decision &&
      form(`comment ${one.number}`, prose("text", t("Your comment"), { required: true }), {
        submit: t("Add to the discussion"),
        send: (values) => session.write(`${path}/comments`, values),
      }),
  );
}
