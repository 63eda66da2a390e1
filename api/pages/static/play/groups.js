// Groups: splitting up, changing group and meeting again.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice, several, text } from "../kit/fields.js";
import { duration, t } from "../kit/language.js";
import { badge, button, named } from "../kit/parts.js";
import { forewarned } from "./warnings.js";

/** A campaign under version 1 of the rules has none. */
export const groupsOf = (session) => session.campaign.groups ?? [];
export const isSplit = (session) => groupsOf(session).length > 1;
export const groupOf = (session, sheet) => groupsOf(session).find(({ id }) => id === sheet.group);
export const groupName = (group) => group?.name ?? t("Main group");
export const groupBadge = (session, sheet) => isSplit(session) && badge(named(groupName(groupOf(session, sheet))));

export const groupField = (session) =>
  isSplit(session) &&
  choice(
    "group",
    t("Group"),
    groupsOf(session).map((group) => [group.id, groupName(group)]),
  );

const freeToGo = (session, groups) =>
  groups
    .flatMap(({ characters }) => characters.map((who) => session.sheet(who)))
    .filter((sheet) => sheet && !sheet.fight)
    .map(({ id, name }) => [id, name]);

const keepsHours = () => t("No time passes for them. An infection keeps its hours left.");

export const formGroup = (session) =>
  ask(
    t("Form a group"),
    [
      h("p.muted", t("A group has its own clock, stash and posts.")),
      text("name", t("Name"), { required: true }),
      several("characters", t("Who"), freeToGo(session, groupsOf(session)), { hint: keepsHours() }),
    ],
    { submit: t("Form a group"), send: (values) => session.write("groups", values) },
  );

const rename = (session, group) =>
  ask(t("Rename"), text("name", t("Name"), { required: true, value: groupName(group) }), {
    submit: t("Save"),
    send: (values) => session.write(`groups/${group.id}`, values),
  });

const bringOver = (session, group, others) =>
  ask(t("Bring someone over"), several("characters", t("Who"), freeToGo(session, others), { hint: keepsHours() }), {
    submit: t("Save"),
    send: (values) => session.write(`groups/${group.id}/join`, values),
  });

function meet(session, group, others) {
  const gap = ({ clock }) => {
    const time = duration(Math.abs(clock - group.clock));
    return clock === group.clock ? "" : ` · ${clock < group.clock ? t("{time} behind", { time }) : t("{time} ahead", { time })}`;
  };
  const write = session.writerOn(() => [groupsOf(session).map(({ clock }) => clock), session.infections]);
  const field = choice(
    "other",
    t("With which group"),
    others.map((one) => [one.id, groupName(one) + gap(one)]),
    { hint: t("The one that is behind first catches up. Then they are one group, with one stash.") },
  );
  ask(t("Meet"), field, { submit: t("Meet"), ...forewarned(session, `groups/${group.id}/meet`, write) });
}

export function groupTools(session, group) {
  const [others, small] = [groupsOf(session).filter(({ id }) => id !== group.id), { class: "small quiet" }];
  return [
    button(t("Meet"), () => meet(session, group, others), small),
    button(t("Bring someone over"), () => bringOver(session, group, others), small),
    button(t("Rename"), () => rename(session, group), small),
  ];
}
