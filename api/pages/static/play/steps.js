// Events as the server tells them: a sentence, its sum, its clause and its dice.

import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { badge, die, named, quoted } from "../kit/parts.js";

const SIGNS = { good: "✓", bad: "✕", grave: "†" };

export const replayAddress = (session, fight, n) => `/c/${session.id}/fights/${fight}${n ? `#e${n}` : ""}`;

export const eventLink = (session, { n, fight }, label = t("Event {n}", { n })) =>
  fight ? h("a", { href: replayAddress(session, fight, n) }, label) : h("span", label);

const clause = (step) =>
  step.clause &&
  h("span.clause", { class: step.mark }, step.clause, step.mark_text && h("small", ` ${step.mark_text}`));

export function stepBody(step) {
  const worked = step.sum || step.dice.length > 0;
  return h(
    "div.step-body",
    h(
      "p.step-text",
      named(step.text),
      " ",
      step.undone && badge(t("Rewound"), "plain", "↶"),
      " ",
      !worked && clause(step),
    ),
    step.quote && quoted(step.quote),
    worked && h("p.working", step.dice.map(die), step.sum && h("span.sum", step.sum), clause(step)),
  );
}

export const stepLine = (session, step, more = {}) =>
  h(
    "li.step",
    { key: step.n, class: `${step.tone} ${step.undone ? "undone" : ""}`, ...more },
    h("span.sign", { "aria-hidden": "true" }, SIGNS[step.tone]),
    stepBody(step),
    h("span.step-link", eventLink(session, step, `#${step.n}`)),
  );

export const stepList = (session, steps) =>
  h(
    "ol.steps",
    steps.map((step) => stepLine(session, step)),
  );
