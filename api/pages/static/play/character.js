// One character: their sheet, secret, standing orders and history.

import { discordButton } from "../campaign/discord-bot.js";
import { paged } from "../campaign/records.js";
import { gameOf } from "../games/index.js";
import { ownOutcomeBadge, poolName, statusBadge } from "../games/words.js";
import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { choice } from "../kit/fields.js";
import { form } from "../kit/form.js";
import { duration, gameDate, gameTime, number, t } from "../kit/language.js";
import { badge, button, card, named, note, quoted } from "../kit/parts.js";
import { fateButton } from "../replay/fate.js";
import { standingFlags } from "./flags.js";
import { gearButton, gearMoved } from "./gear.js";
import { groupBadge, groupName, groupsOf } from "./groups.js";
import { notesOn } from "./notes.js";
import { awaitsDie, giveOrders, withHeldOrders } from "./orders.js";
import { fieldsOf, fillInButton, ownValues } from "./own-fields.js";
import { biteBadge, isLiving, playedBy, pool } from "./party.js";
import { rule, ruleInSecret } from "./rulings.js";
import { eventLink } from "./steps.js";

export const characterPage = (session, sheet) => h("div.halves", sheetCard(session, sheet), history(session, sheet));

export function sheetCard(session, sheet) {
  const game = gameOf(session);
  const acts = session.actsFor(sheet.id) && isLiving(sheet);
  const rules = session.moderates && !awaitsDie(session, sheet.id);
  const owns = session.moderates || (session.mayWrite && session.you.characters.includes(sheet.id));
  const secret = session.infections.find(({ character, secret }) => character === sheet.id && secret);
  const dead = sheet.status === "dead";
  const notes = notesOn(session, sheet);
  const [ordered, held] = withHeldOrders(session, sheet);
  const orders = acts && game.ordersFields(ordered, session);
  return card(
    `sheet ${sheet.id}`,
    named(sheet.name),
    [h("span.muted", playedBy(session, sheet)), statusBadge(sheet.status), biteBadge(session, sheet.id), groupBadge(session, sheet)],
    secret &&
      note(
        "bad",
        h(
          "p",
          h("b", t("A secret.")),
          " ",
          named(
            t("{name} has been bitten, and has {time} left. Only the moderators and this character's player know.", {
              name: sheet.name,
              time: duration(secret.minutes_left),
            }),
          ),
        ),
      ),
    dead && h("div.actions", fateButton(session, sheet)),
    pool(sheet.pool),
    game.stats(session, sheet),
    ownValues(fieldsOf(session.campaign), sheet),
    notes.texts,
    standingFlags(session, sheet),
    h(
      "div.actions",
      !dead && fateButton(session, sheet),
      fillInButton(session, sheet, acts),
      rules && button(t("Ruling"), () => rule(session, sheet)),
      rules &&
        isLiving(sheet) &&
        (secret || !sheet.bitten) &&
        button(t("Secret ruling"), () => ruleInSecret(session, sheet)),
      gearButton(session, sheet),
      notes.button,
      acts && game.characterTools(session, sheet),
      acts &&
        (owns || sheet.delegate) &&
        session.members.length > 1 &&
        button(t("Delegate"), () => delegate(session, sheet, owns)),
      owns && !session.moderates && discordButton(session),
      owns &&
        (secret || session.moderates || session.campaign.settings.secret_bites) &&
        button(t("Reveal secrets"), () => reveal(session, sheet)),
      location.hash !== `#${sheet.id}` && h("a.button", { href: `#${sheet.id}` }, t("History")),
    ),
    session.moderates && !rules && h("p.hint", t("A ruling has to wait until the dice have fallen.")),
    orders && [
      h("h3", t("Standing orders")),
      held,
      form(`orders ${sheet.id}`, orders, {
        submit: t("Save the orders"),
        send: (values) => giveOrders(session, sheet.id, values),
        edits: true,
        inline: true,
      }),
    ],
  );
}

function delegate(session, { id }, owns) {
  const now = () => session.sheet(id).delegate;
  const eligible = (one) => owns && one.role === "player" && one.has_token && !one.characters.includes(id);
  const field = () => {
    const others = session.members.filter((one) => one.id === now() || eligible(one));
    return choice(
      "to",
      t("Who may play them as well"),
      [["", t("Nobody")], ...others.map((one) => [one.id, one.label])],
      { value: now(), hint: t("For a holiday, say. A delegate does not learn their secrets.") },
    );
  };
  const write = session.writerOn(now);
  ask(t("Delegate"), field, {
    submit: t("Save"),
    edits: true,
    send: (_, values) => write(`characters/${id}/delegate`, values),
  });
}

const reveal = (session, sheet) =>
  ask(
    t("Reveal secrets"),
    h(
      "p",
      t("Everyone will see all of {name}'s secret bite checks and rulings so far. That cannot be taken back.", sheet),
    ),
    {
      submit: t("Reveal secrets"),
      danger: true,
      send: () => session.write(`characters/${sheet.id}/reveal`),
    },
  );

function told(session, entry, who) {
  const name = session.sheet(entry.target ?? entry.by)?.name;
  const change = () => [
    `${poolName(entry.pool)} ${number(entry.before)} → ${number(entry.after)} `,
    statusBadge(entry.status),
  ];
  const words = {
    added: () => t("Joined the campaign"),
    fight: () => t("Entered fight {fight}", entry),
    left_fight: () => t("Left the fight"),
    outcome: () => [t("Fight {number}", { number: entry.fight }), " ", ownOutcomeBadge(entry.outcome, entry)],
    wound: change,
    healed: change,
    rescue: () =>
      entry.saved ? t("Rescued {name}", { name }) : t("Stepped in for {name}, and became the target", { name }),
    rescued: () =>
      entry.saved ? t("Was rescued by {name}", { name }) : t("{name} stepped in, and became the target", { name }),
    bite: () => t("Bitten · {time}", { time: duration(entry.hours * 60) }),
    infection: () => (entry.hours ? t("Infection set to {time}", { time: duration(entry.hours * 60) }) : t("Cured")),
    treated: () =>
      entry.hours ? t("Took a remedy that buys {time}", { time: duration(entry.hours * 60) }) : t("Took a cure"),
    ruling: () => t("Ruling"),
    secret_ruling: () => t("Secret ruling"),
    death: () =>
      ({ infection: t("Died of the infection"), ruling: t("Died by a ruling") })[entry.cause] ?? t("Died of wounds"),
    gear: () => gearMoved(session, entry, who),
    group: () => {
      const group = groupsOf(session).find(({ id }) => id === entry.group);
      return group ? t("Went with “{name}”", { name: groupName(group) }) : t("Changed group");
    },
    retired: () => t("Retired"),
    returned: () => t("Came back"),
  }[entry.what];
  return words?.() ?? entry.what;
}

function history(session, sheet) {
  const line = (entry) =>
    h(
      "li.entry",
      { key: entry.n, class: entry.undone && "undone" },
      h(
        "div",
        h(
          "p",
          h("bdi", told(session, entry, sheet.id)),
          " ",
          entry.undone && badge(t("Rewound"), "plain", "↶"),
          entry.secret && badge(t("Secret"), "warn"),
        ),
        entry.reason && quoted(entry.reason),
      ),
      h(
        "span.muted",
        entry.date ? gameDate(entry.date) : gameTime(entry.clock),
        " · ",
        eventLink(session, entry, `#${entry.n}`),
      ),
    );
  return card(
    "history",
    t("History"),
    null,
    paged(session, `characters/${sheet.id}/history?order=newest&limit=30`, "after", (items) =>
      h("ol.entries", items.map(line)),
    ),
  );
}
