// A forecast: the chance of winning, and what each character risks.

import { h } from "../kit/dom.js";
import { number, percent, t } from "../kit/language.js";
import { bar, grid, named } from "../kit/parts.js";

/** Rounded outwards, or it would read "between >99% and 100%". */
const interval = ({ win, runs }) =>
  t("between {low} and {high}, from {runs} runs", {
    low: percent(Math.floor(win.low * 100) / 100),
    high: percent(Math.ceil(win.high * 100) / 100),
    runs: number(runs),
  });

export function forecast(odds) {
  const { win, runs } = odds;
  const others = [
    [t("Lost"), odds.lost],
    [t("Escaped"), odds.escaped],
    [t("Undecided"), odds.undecided],
  ].filter(([, count]) => count > 0);
  return h(
    "div.forecast",
    h("p.odds-figure", h("b", percent(win.share)), " ", t("to win")),
    bar(win.share, win.share >= 0.75 ? "good" : win.share >= 0.4 ? "warn" : "bad"),
    h("p.muted", [interval(odds), ...others.map(([words, count]) => `${words} ${percent(count / runs)}`)].join(" · ")),
    grid(
      t("The odds"),
      [t("Name"), t("Down"), t("Bitten"), t("Dead")],
      odds.characters.map(({ name, down, bitten, dead }) => [
        named(name),
        ...[down, bitten, dead].map(({ share }) => percent(share)),
      ]),
    ),
    h(
      "details.fold",
      h("summary", t("How the runs were played")),
      h("p.hint", odds.tactics, " ", odds.note),
    ),
  );
}
