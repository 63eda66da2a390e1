// The small pieces that every page is made of.

import { h, svg } from "./dom.js";
import { t } from "./language.js";
import { explain, notify } from "./notices.js";
import { asOwnDeed } from "./taps.js";

export const card = (key, title, actions, ...content) =>
  h(
    "section.card",
    { key, class: key.split(" ")[0], tabindex: -1, "data-refuge": true },
    h("div.card-head", h("h2", title), actions && h("div.actions", actions)),
    content,
  );

/** Users' text: it keeps its line breaks, and cannot turn the writing around it. */
export const named = (text) => h("bdi", text);
export const quoted = (text) => h("blockquote", named(text));

/** The server's own words, which it has only in English. */
export const english = (text) => h("span", { lang: "en" }, text);

export const button = (label, onclick, options = {}) => h("button", { type: "button", onclick, ...options }, label);

/**
 * A button that writes. The second half of a double click would land on whatever the first half has put in its
 * place, so it is dropped, and so is a held key.
 */
export function deed(label, act, options = {}) {
  const onclick = async (event) => {
    if (event.detail > 1) return notify(t("That was a double click. It counted once."));
    try {
      await asOwnDeed(act);
    } catch (refusal) {
      notify(explain(refusal), "bad");
    }
  };
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  return button(label, onclick, { onkeydown, "data-deed": true, ...options });
}

export const badge = (text, tone = "plain", sign = "") =>
  h("span.badge", { class: tone }, sign && h("span", { "aria-hidden": "true" }, sign, " "), text);

export const empty = (title, advice, ...actions) =>
  h(
    "div.empty",
    h("p.empty-title", title),
    advice && h("p", advice),
    actions.some(Boolean) && h("div.actions", actions),
  );

export const loading = () => h("p.loading", { role: "status" }, t("Loading…"));

export const failure = (refusal, retry) =>
  h("div.note.bad", { role: "alert" }, h("p", explain(refusal)), retry && button(t("Try again"), retry));

/** Something that is read from the server: its loading state, its failure, or itself. */
export const awaited = ({ data, error, retry }, draw) =>
  error ? failure(error, retry) : data ? draw(data) : loading();

export const note = (tone, ...content) => h("div.note", { class: tone }, content);

export const fold = (key, summary, ...content) => h("details.fold", { key }, h("summary", summary), content);

/** One line of a card's list of what can be done: what it is for, and its buttons. */
export const offer = (key, purpose, ...actions) => h("li.offer", { key }, h("p", purpose), h("div.actions", actions));

export const offers = (key, title, ...lines) => lines.some(Boolean) && card(key, title, null, h("ul.offers", lines));

/** A titled part of a long form. */
export const topic = (title, ...fields) => h("fieldset.topic", { key: title }, h("legend", h("h3", title)), fields);

export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

/** It scrolls by itself where it is too wide, and so takes the keyboard. On a phone, a `stacked` row is a block. */
export const grid = (label, heads, rows, { stacked = false } = {}) =>
  h(
    "div.scroller",
    { class: stacked && "stacked", tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          heads.map((head) => h("th", { scope: "col" }, head)),
        ),
      ),
      h(
        "tbody",
        rows.map(([first, ...cells]) =>
          h(
            "tr",
            h("th", { scope: "row" }, first),
            cells.map((cell, index) =>
              h("td", stacked ? { "data-head": heads[index + 1], class: (!cell || cell === "–") && "nothing" } : null, cell),
            ),
          ),
        ),
      ),
    ),
  );

/** A share from 0 to 1. The number always stands beside it. */
export const bar = (share, tone, from = "left") => {
  const width = Math.max(0, Math.min(1, share)) * 100;
  return svg(
    "svg.bar",
    { class: tone, "aria-hidden": "true" },
    svg("rect", { x: `${from === "left" ? 0 : 100 - width}%`, width: `${width}%`, height: "100%" }),
  );
};

export const die = ({ sides, face }) => h("span.die", h("small", t("d{sides}", { sides })), " ", h("b", face));
