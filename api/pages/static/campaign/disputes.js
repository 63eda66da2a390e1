// Challenging a fight, discussing it, and the moderator's decision.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice, prose } from "../kit/fields.js";
import { form } from "../kit/form.js";
import { realTime, t } from "../kit/language.js";
import { awaited, badge, button, card, empty, failure, named, note, quoted } from "../kit/parts.js";
import { amend, recall } from "../kit/storage.js";
import { standingOf } from "../replay/verdict.js";
import { eventLink, replayAddress } from "../play/steps.js";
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
  paged(session, "disputes?order=newest&limit=10&comments=0", "after", (items) =>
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

/** Every dispute. A decided one never changes, so only those from the first open one on are fetched again. */
function readDisputes(session) {
  const { disputes: count, open_disputes: open, size } = session.campaign;
  const fetch = async (known = []) => {
    const settled = known.length > count ? 0 : (known.find(({ decision }) => !decision)?.number ?? known.length + 1) - 1;
    return [...known.slice(0, settled), ...(await session.api.all("disputes?comments=0", settled))];
  };
  return count ? session.read("every dispute", { version: `${count} ${open.length && size}`, fetch }) : {};
}

export function disputesOf(session, fight) {
  const { data = [], error, retry } = readDisputes(session);
  return error ? failure(error, retry) : data.filter((one) => one.fight === fight).map((one) => dispute(session, one));
}

/** Tells a member how their disputes were decided, until they have read it on this device. */
export function decisions(session) {
  if (!session.you) return null;
  const name = `decisions/${session.id}/${session.you.id}`;
  const read = recall(name, []);
  const unread = (readDisputes(session).data ?? []).filter(
    ({ by, decision }) => by === session.you.id && decision && decision.by !== by && !read.includes(decision.n),
  );
  const tell = ({ fight, decision }) => {
    const dismiss = () => {
      amend(name, [], (kept) => kept.push(decision.n));
      session.draw();
    };
    const said = decision.upheld
      ? t("Your dispute of fight {fight} was upheld.", { fight })
      : t("Your dispute of fight {fight} was rejected.", { fight });
    return note(
      "accent",
      h("p", h("a", { href: replayAddress(session, fight) }, h("b", said))),
      quoted(decision.text),
      button(t("I have read it"), dismiss, { class: "small" }),
    );
  };
  return unread.length > 0 && h("div.column.decisions", { role: "status" }, unread.map(tell));
}

const remark = (session, { by, at, text }, ...more) =>
  h(
    "div.remark",
    h("p", h("b", named(session.memberName(by))), " ", h("span.muted", realTime(at)), " ", more),
    quoted(text),
  );

/** The discussion, oldest first, with as many of its pages as the reader has asked for. */
function comments(session, path, after = 0) {
  const opened = `${path}&after=${after}`;
  return awaited(session.read(opened), ({ items, next }) => [
    items.map((comment) => remark(session, comment)),
    next &&
      (session.picked[opened]
        ? comments(session, path, next)
        : button(t("Later comments"), () => session.pick(opened, true))),
  ]);
}

function dispute(session, one) {
  const path = `disputes/${one.number}`;
  const [, headline, rest] = standingOf(one.verdict, { typed: one.verdict.dice === "unproved" });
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
    remark(session, one),
    h("p", h("span.muted", t("The server's audit at the time:"), " "), h("b", headline), " ", rest),
    one.comments_next && comments(session, `${path}/comments?limit=50`),
    one.decision && remark(session, one.decision, standing()),
    session.mayWrite &&
      !one.decision &&
      form(`comment ${one.number}`, prose("text", t("Your comment"), { required: true }), {
        submit: t("Add to the discussion"),
        send: (values) => session.write(`${path}/comments`, values),
      }),
  );
}
