// Stamina or life over the course of a fight. Each line has its own dashes as well as its own colour.

import { poolName, statusBadge } from "../games/words.js";
import { h, svg } from "../kit/dom.js";
import { number, t } from "../kit/language.js";
import { named } from "../kit/parts.js";
import { poolFigure } from "../play/party.js";

const STYLES = 6;

/** Each character's points, the number of foes still standing, and how everyone stood at step `index` of `shown`. */
function course(steps, shown, index) {
  const [lines, enemies, foes] = [new Map(), new Set(), []];
  let [place, commands, foesNow] = [0, 0, 0];
  for (const step of steps) {
    // What a hidden step changes is drawn at the shown step before it, which is the one that told of it.
    if (shown[place + 1]?.n === step.n) place++;
    // The set-up takes several steps to tell, but everyone is there from the start.
    const x = (commands += step.command ? 1 : 0) > 1 ? place : 0;
    for (const one of step.changes) {
      if (one.side === "enemies") enemies[one.status === "able" ? "add" : "delete"](one.id);
      else {
        if (!lines.has(one.id)) lines.set(one.id, { points: [], now: null, first: one });
        lines.get(one.id).points.push([x, one.value]);
        if (x <= index) lines.get(one.id).now = one;
      }
    }
    const left = step.zombies ?? enemies.size;
    if (left !== foes.at(-1)?.[1]) foes.push([x, left]);
    if (x <= index) foesNow = left;
  }
  return { lines: [...lines.values()], foes, foesNow };
}

/** `scrubber` goes under the plot, and `present` under that. */
export function chart(steps, shown, index, scrubber, present) {
  const { lines, foes, foesNow } = course(steps, shown, index);
  const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);
  const top = most(lines.map(({ first, points }) => Math.max(first.full, most(points.map(([, value]) => value))))) || 1;
  const bottom = -most(lines.map(({ points }) => most(points.map(([, value]) => -value))));
  const [last, mostFoes] = [Math.max(shown.length - 1, 1), most(foes.map(([, count]) => count))];
  const [across, down] = [(x) => (100 * x) / last, (value) => (100 * (top - value)) / (top - bottom)];
  const stairs = (points, scale) =>
    `${points.map(([x, value], at) => (at ? `H${across(x)}V${scale(value)}` : `M${across(x)} ${scale(value)}`)).join("")}H100`;
  const rounds = shown.flatMap((step, x) =>
    step.round > 0 && step.round !== shown[x - 1]?.round ? [[x, step.round]] : [],
  );
  const labelled = rounds.filter(([x], at) => at % Math.ceil(rounds.length / 8) === 0 && x < last);
  const pool = poolName(lines[0]?.first.pool);
  const swatch = (...shape) => svg("svg.swatch", { "aria-hidden": "true" }, shape);
  const level = (value) => [
    svg("line.level", { x1: 0, x2: "100%", y1: `${down(value)}%`, y2: `${down(value)}%` }),
    svg("text.level-label", { x: -6, y: `${down(value)}%` }, number(value)),
  ];
  return [
    h(
      "div.plot",
      svg(
        "svg.chart",
        {
          role: "img",
          "aria-label": t("{pool} over the course of the fight. The figures at this step are listed below.", { pool }),
        },
        [...new Set([top, Math.round(top / 2), 0, bottom || 0])].map(level),
        labelled.map(([x, round]) => [
          svg("line.round", { x1: `${across(x)}%`, x2: `${across(x)}%`, y1: -16, y2: "100%" }),
          svg("text.round-label", { x: `${across(x)}%`, dx: 4, y: -6 }, t("R{round}", { round })),
        ]),
        svg(
          "svg.lines",
          { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
          mostFoes > 0 &&
            svg("path.foes", { d: `${stairs(foes, (count) => down((count / mostFoes) * top))}V${down(0)}H0Z` }),
          lines.map(({ points }, at) => svg("path.line", { class: `series-${at % STYLES}`, d: stairs(points, down) })),
        ),
        svg("line.cursor", { x1: `${across(index)}%`, x2: `${across(index)}%`, y1: 0, y2: "100%" }),
      ),
      scrubber,
    ),
    h(
      "ul.legend",
      { "aria-label": pool },
      lines.map(({ now, first }, at) =>
        h(
          "li",
          { key: first.id },
          swatch(svg("line.line", { class: `series-${at % STYLES}`, x1: 0, x2: 26, y1: 6, y2: 6 })),
          named((now ?? first).name),
          now && now.status !== "gone" ? [poolFigure(now), statusBadge(now.status)] : "–",
        ),
      ),
      mostFoes > 0 &&
        h(
          "li",
          swatch(svg("rect.foes", { width: 26, height: 12 })),
          t("Enemies"),
          poolFigure({ value: foesNow, full: mostFoes }),
        ),
    ),
    present,
  ];
}
