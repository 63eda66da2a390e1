// Says what happened, in passing.

import { h } from "./dom.js";
import { t } from "./language.js";

export function notify(words, tone = "plain") {
  document.querySelector("#notices .notice")?.remove();
  showFor(tone === "bad" ? 12_000 : 5_000, h("p.notice", { class: tone }, words));
}

/** News of the game, which the answer to a click does not replace. */
export const announce = (words) => showFor(15_000, h("p.news.warn", h("bdi", words)));

function showFor(time, notice) {
  document.getElementById("notices").append(notice);
  setTimeout(() => notice.remove(), time);
}

/** Why a request failed: the kind of fault, then the server's own words. */
export function explain(refusal) {
  if (refusal.status === undefined) throw refusal; // A fault of the page's own belongs in the console.
  const whole = {
    stale: t("Things had moved on, so nothing was done. The page now shows how they stand."),
    busy: t("Your last click is still on its way, so this one did nothing."),
    unreachable: t("The server cannot be reached. Try again: nothing will be done twice."),
  }[refusal.code];
  if (whole) return whole;
  const kind = {
    401: t("This link or token is not valid."),
    403: t("That is not yours to do."),
    404: t("Not found."),
    409: t("Not possible now."),
    413: t("That is too large."),
    422: t("Nothing was saved."),
    429: t("Too many requests. Wait a moment."),
  }[refusal.status];
  return [kind ?? t("The server has a problem."), " ", refusal.message];
}
