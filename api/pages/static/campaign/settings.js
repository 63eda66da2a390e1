// The campaign's settings, and its Discord webhook.

import { gameOf } from "../games/index.js";
import { h } from "../kit/dom.js";
import { choice, row, text, tick } from "../kit/fields.js";
import { form } from "../kit/form.js";
import { duration, language, LANGUAGES, realTime, t, tn } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { awaited, badge, card, deed, english, fold, named, note, offers, topic } from "../kit/parts.js";
import { groupName, groupsOf, isSplit } from "../play/groups.js";
import { betweenFightsCard } from "./between-fights.js";
import { enemyWays } from "../play/posts.js";
import { movingOffer } from "./moving.js";
import { restoresOffer } from "./restores.js";
import { diceField } from "./dice.js";
import { fieldsCard } from "./fields.js";
import { upgradeCard } from "./upgrade.js";

const HOUR = 3_600;
const WEBHOOK_AGAIN = 3_000;
let webhookTimer;

export function waitField(name, now, version) {
  const limits = [...new Set([0, 60, 300, HOUR, 12 * HOUR, 24 * HOUR, 48 * HOUR, 72 * HOUR, 168 * HOUR, now])].sort(
    (a, b) => a - b,
  );
  const words = (seconds) => (seconds % 60 ? `${seconds} s` : seconds ? duration(seconds / 60) : t("No limit"));
  return choice(
    name,
    t("Time for each decision"),
    limits.map((seconds) => [seconds, words(seconds)]),
    {
      value: now,
      "data-number": true,
      hint:
        version > 1
          ? t("Real time. When it runs out, the character follows their standing orders.")
          : t("Real time. When it runs out, the player stays back, dodges or does nothing."),
    },
  );
}

export const settings = (session) =>
  h(
    "div.settings-page",
    h("div.column", upgradeCard(session), settingsCard(session)),
    h(
      "div.column",
      betweenFightsCard(session),
      fieldsCard(session),
      card(
        "webhook",
        "Discord",
        null,
        awaited(readWebhook(session), (hook) => webhook(session, hook)),
      ),
      offers("server", t("The server"), movingOffer(session), restoresOffer(session)),
    ),
  );

function settingsCard(session) {
  const { campaign } = session;
  const keepsDate = campaign.version === 1;
  const send = async ({ date, ...changes }) => {
    await session.write("settings", { ...changes, ...(date === "" ? { no_date: true } : date && { date }) });
    notify(t("Saved."), "good");
  };
  return card(
    "settings",
    t("Settings"),
    null,
    h("p.muted", t("Every change is logged. An open fight keeps the settings that it began with.")),
    form(
      "settings",
      [
        row(
          text("name", t("Campaign's name"), { value: campaign.name, required: true }),
          text("date", t("The date in the game now"), {
            type: "datetime-local",
            value: campaign.date,
            blank: keepsDate ? undefined : "",
            hint: keepsDate && campaign.date && t("A date that has been set can be changed, but not removed."),
          }),
        ),
        tick("members_only", t("For members only"), {
          value: campaign.members_only,
          hint: t("Otherwise anyone who has the campaign's link can watch."),
        }),
        topic(
          t("Pace"),
          waitField("settings.wait_seconds", campaign.settings.wait_seconds, campaign.version),
          gameOf(session).paceFields(campaign.settings),
        ),
        topic(
          t("House rules"),
          tick("settings.secret_bites", t("Secret bites"), {
            value: campaign.settings.secret_bites,
            hint: t("Only you and the character's player learn of a bite. It needs a bite die above 1, and no real dice."),
          }),
          gameOf(session).settingsFields(campaign.settings),
        ),
        topic(t("Dice"), diceField(campaign.dice, { witnessable: campaign.version > 1 })),
      ],
      { submit: t("Save"), send, edits: true },
    ),
  );
}

/** Deliveries go on without any event, so while some are due their state is read again by the clock. */
function readWebhook(session) {
  const fetch = async () => {
    const hook = await session.api.get("webhook");
    clearTimeout(webhookTimer);
    if (hook.state === "retrying" || (hook.state === "ok" && (hook.behind || !hook.delivered_at))) {
      webhookTimer = setTimeout(() => session.pick("webhook", Date.now()), WEBHOOK_AGAIN);
    }
    return hook;
  };
  return session.read("webhook", { version: `${session.campaign.size} ${session.picked.webhook}`, fetch });
}

const failed = ({ failure, state }) =>
  note(
    "bad",
    h(
      "p",
      state === "stopped"
        ? t("Posting to Discord has stopped. Connect a webhook again.")
        : t("Posting to Discord is failing, and will be tried again."),
      " ",
      english(failure?.message),
    ),
    failure && h("p.muted", realTime(failure.at)),
  );

/** For the dashboard, where a moderator who never opens the settings will see it. */
export const webhookTrouble = (session) =>
  // A pause that Discord asks for is ordinary.
  session.moderates && session.webhooks.filter(({ failure }) => failure && failure.code !== "rate_limited").map(failed);

/** The webhooks of the groups that have their own. */
function ownHooks(session) {
  const version = `${session.campaign.size} ${session.picked.webhook}`;
  return (session.campaign.groups ?? [])
    .filter((group) => isSplit(session) || group.name)
    .map((group) => ({ ...session.read(`webhook?group=${group.id}`, { version }).data, group }))
    .filter(({ connected }) => connected);
}

function webhook(session, hook) {
  const changed = () => {
    session.pick("webhook", Date.now());
    session.refresh();
  };
  const disconnect = (query = "") => session.api.request(`webhook${query}`, { method: "DELETE" }).then(changed);
  return [
    h("p", t("Rounds, waits and infection warnings are posted to a channel, each with a receipt.")),
    hook.connected &&
      h(
        "p.badges",
        hook.state === "ok" && badge(t("Connected"), "good", "✓"),
        h("code", hook.host),
        hook.delivered_at && h("span.muted", t("Last delivered: {time}", { time: realTime(hook.delivered_at) })),
        hook.skipped &&
          h(
            "span.muted",
            tn("{n} post was refused or not confirmed", "{n} posts were refused or not confirmed", hook.skipped),
          ),
        hook.behind > 0 && h("span.muted", tn("{n} event not yet posted", "{n} events not yet posted", hook.behind)),
        deed(t("Disconnect"), () => disconnect(), { class: "small" }),
      ),
    webhookTrouble(session),
    ownHooks(session).map(({ group }) =>
      h(
        "p.badges",
        { key: group.id },
        badge(named(t("“{name}” has its own channel", { name: groupName(group) })), "good"),
        deed(t("Disconnect"), () => disconnect(`?group=${group.id}`), { class: "small" }),
      ),
    ),
    fold(
      "connecting",
      t("Connect a channel"),
      form(
        "webhook",
        [
          text("url", t("Webhook address"), {
            type: "url",
            required: true,
            hint: t("In Discord: Edit Channel, Integrations, Webhooks. It is a secret, and is never shown again."),
          }),
          row(
            choice("lang", t("Language"), Object.entries(LANGUAGES), { value: hook.connected ? hook.lang : language }),
            session.campaign.version > 1 &&
              choice("enemies", t("Enemies"), Object.entries(enemyWays()), { value: hook.enemies }),
            text("thread_id", t("Thread's id, if any")),
            isSplit(session) &&
              choice("group", t("Group"), [
                ["", t("All groups")],
                ...groupsOf(session).map((one) => [one.id, groupName(one)]),
              ]),
          ),
        ],
        {
          submit: t("Connect"),
          send: (values) => session.api.write("webhook", values).then(changed),
        },
      ),
    ),
  ];
}
