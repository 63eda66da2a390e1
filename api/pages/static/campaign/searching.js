// The log's search box. Its filters come out when it is used.

import { h } from "../kit/dom.js";
import { choice, row, text } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { valuesOf } from "../kit/values.js";
import { groupName, groupsOf, isSplit } from "../play/groups.js";

const kinds = (session) =>
  [
    ["fight_started", t("Fights")],
    ["character_died", t("Deaths")],
    ["roll_made", t("Rolls")],
    session.campaign.version > 1 && ["gear_moved", t("Gear")],
    ["ruling", t("Rulings")],
    ["dispute_opened", t("Disputes")],
  ].filter(Boolean);

/** What the reader searches for, as more of a query string. */
export const searched = (session) =>
  Object.entries(session.picked.search ?? {})
    .map(([name, value]) => `&${name}=${encodeURIComponent(value.toWellFormed?.() ?? value)}`)
    .join("");

export function searchBox(session) {
  const asked = session.picked.search;
  const onsubmit = (event) => {
    event.preventDefault();
    session.pick("search", valuesOf(event.currentTarget));
  };
  const onchange = ({ target }) => target.form.requestSubmit();
  const filter = (name, label, options) =>
    choice(name, label, [["", t("All")], ...options], { value: asked[name], onchange });
  return h(
    "form.form",
    { key: "search", role: "search", onsubmit },
    row(
      text("q", t("Search the log"), {
        type: "search",
        maxlength: 200,
        value: asked?.q,
        required: false,
        enterkeyhint: "search",
        onfocus: () => asked || session.pick("search", {}),
        oninput: (event) => event.target.value || onchange(event),
      }),
    ),
    asked &&
      row(
        filter(
          "character",
          t("Character"),
          session.characters.map(({ id, name }) => [id, name]),
        ),
        isSplit(session) &&
          filter(
            "group",
            t("Group"),
            groupsOf(session).map((group) => [group.id, groupName(group)]),
          ),
        filter("kind", t("What"), kinds(session)),
      ),
    asked && h("div.actions", h("button", { type: "submit" }, t("Search"))),
  );
}
