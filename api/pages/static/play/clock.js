// Beside the table: infection timers, the game's clock, and rest.

import { gameOf } from "../games/index.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { row, several, whole } from "../kit/fields.js";
import { duration, gameDate, gameTime, t } from "../kit/language.js";
import { badge, bar, button, card, deed, named } from "../kit/parts.js";
import { abridged } from "./awaited.js";
import { rationField } from "./gear.js";
import { formGroup, groupName, groupsOf, groupTools, isSplit } from "./groups.js";
import { isLiving } from "./party.js";
import { forewarned, unlessWarned } from "./warnings.js";

const [URGENT, SOON, FULL_BAR] = [8 * 60, 24 * 60, 48 * 60];

export function infections(session) {
  const line = (one) => {
    const tone = one.minutes_left <= URGENT ? "bad" : one.minutes_left <= SOON ? "warn" : "plain";
    return h(
      "li.timer",
      { key: one.character, class: tone },
      h(
        "p.pool-line",
        h("a", { href: `#${one.character}` }, named(one.name)),
        h("b.timer-left", duration(one.minutes_left)),
      ),
      bar(one.minutes_left / FULL_BAR, tone),
      h(
        "p.badges",
        h("span.muted", one.date ? gameDate(one.date) : gameTime(one.deadline)),
        tone === "bad" && badge(t("Urgent"), "bad", "!"),
        one.secret && badge(t("Secret"), "warn"),
      ),
    );
  };
  const dead = session.characters.filter(({ status, bitten }) => status === "dead" && bitten).map(({ name }) => name);
  const nobody = dead.length
    ? [t("Nobody alive is bitten."), t("Nobody alive is bitten, as far as you know.")]
    : [t("Nobody is bitten."), t("Nobody is bitten, as far as you know.")];
  const none = h("p.muted", nobody[session.moderates ? 0 : 1]);
  return card(
    "infections",
    t("Infections"),
    null,
    session.infections.length ? h("ol.timers", session.infections.map(line)) : none,
    dead.length > 0 && h("p.muted", named(t("Bitten, and dead: {names}", { names: abridged(dead.reverse()) }))),
  );
}

const clockFace = ({ date, clock: now }) => (date ? gameDate(date) : gameTime(now));

/** Time cannot be taken back, so the dialog says whom it would kill. */
function passTime(session, only, title, path, fields) {
  const now = () => groupsOf(session).find(({ id }) => id === only.group) ?? session.campaign;
  const write = session.writerOn(() => [now().clock, session.infections]);
  const watch = () => [
    [t("Clock"), clockFace(now())],
    [t("Infections"), session.infections.map((one) => `${one.name} ${duration(one.minutes_left)}`).join(", ")],
  ];
  ask(title, fields, { submit: title, watch, ...forewarned(session, path, write, { bodyOf: (values) => ({ ...values, ...only }) }) });
}

/** One group's clock or, with no `group`, the campaign's only one. */
function clockOf(session, group) {
  const [{ size }, only] = [session.campaign, group ? { group: group.id } : {}];
  const wait = () =>
    passTime(
      session,
      only,
      t("Let time pass"),
      "clock/advance",
      row(whole("hours", t("Hours"), { value: 4, blank: 0 }), whole("minutes", t("Minutes"), { value: 0, blank: 0 })),
    );
  const hour = ["clock/advance", { hours: 1, ...only }];
  const anHour = () => unlessWarned(session, `+${duration(60)}`, ...hour, () => session.write(...hour, size));
  const resting = session.characters.filter((sheet) => isLiving(sheet) && !sheet.fight && (!group || sheet.group === group.id));
  const rest = () =>
    passTime(session, only, t("Rest"), "rest", [
      several(
        "characters",
        t("Who"),
        resting.map(({ id, name }) => [id, name]),
        { value: resting.map(({ id }) => id) },
      ),
      gameOf(session).restFields(session.campaign.settings),
      rationField(session),
    ]);
  const small = { class: "small" };
  return [
    group && h("h3", named(groupName(group))),
    h("p.clock-face", clockFace(group ?? session.campaign)),
    session.moderates &&
      h(
        "div.actions",
        deed(`+${duration(60)}`, anHour, small),
        button(t("Let time pass"), wait, small),
        resting.length > 0 && gameOf(session).restFields && button(t("Rest"), rest, small),
      ),
    session.moderates && group && h("div.actions", groupTools(session, group)),
  ];
}

export function clock(session) {
  const [split, tools] = [isSplit(session), gameOf(session).campaignTools(session)];
  return card(
    "clock",
    t("Clock"),
    split && session.moderates && button(t("Form a group"), () => formGroup(session), { class: "small" }),
    split ? groupsOf(session).map((group) => h("div.column", { key: group.id }, clockOf(session, group))) : clockOf(session),
    tools.length > 0 && h("div.actions", tools),
  );
}
