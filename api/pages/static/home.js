// The front page: what this is, the campaigns that this browser knows, and a new one.

import { pasteLink } from "./app/home-screen.js";
import { arriving, hostField } from "./arriving.js";
import { awaiting, watchSeats } from "./awaiting.js";
import { diceField } from "./campaign/dice.js";
import { remindToKeep } from "./campaign/own-link.js";
import { allGames } from "./games/index.js";
import { ask } from "./kit/dialog.js";
import { h } from "./kit/dom.js";
import { oneOf, row, text } from "./kit/fields.js";
import { form } from "./kit/form.js";
import { memberLabel, t } from "./kit/language.js";
import { button, card, failure, named } from "./kit/parts.js";
import { showPage } from "./kit/shell.js";
import { Api } from "./link/api.js";
import { leave } from "./link/push.js";
import { forgetCampaign, knownCampaigns, remember, useToken } from "./link/seats.js";

const api = new Api("campaigns");

let games, chosen;

export async function open({ host }) {
  try {
    games = await allGames();
  } catch (refusal) {
    const redraw = () => open({ host });
    return showPage({ redraw }, failure(refusal, redraw));
  }
  [chosen] = Object.keys(games);
  const redraw = () =>
    showPage({ redraw }, h("div.home", { class: host && "hosting" }, h("div.column", awaiting(), pasteLink(), known(redraw), pitch()), h("div.column", creation(host, redraw), arriving(host))));
  redraw();
  watchSeats(redraw);
}

const pitch = () =>
  h(
    "section.pitch",
    h("h1", t("Every death can be checked.")),
    h(
      "p.lead",
      t(
        "A campaign tracker for zombie-survival role-playing games. It does the sums, keeps the infection timers, and lets any player check that a fight was played by the rules.",
      ),
    ),
    h(
      "dl.promises",
      [
        [
          t("One click for each decision"),
          t("See the odds before you send the horde. Then run the fight, and copy a finished post to your forum."),
        ],
        [t("Players only need a link"), t("No account and no app. Or play with nobody but you at the keyboard.")],
        [
          t("Mistakes are mended, not erased"),
          t("Everyone can see each ruling and each rewind, and a replay shows every sum and every die."),
        ],
      ].map(([promise, meaning]) => h("div", h("dt", promise), h("dd", meaning))),
    ),
  );

function known(redraw) {
  const forget = ({ id, name }) =>
    ask(
      t("Forget {name}?", { name }),
      h(
        "p",
        t(
          "This browser forgets your links to the campaign. You will need a link to come back. The campaign itself stays.",
        ),
      ),
      {
        submit: t("Forget"),
        danger: true,
        send: () => leave(id).then(() => forgetCampaign(id)),
        done: redraw,
      },
    );
  const line = (one) =>
    h(
      "li.entry",
      { key: one.id },
      h(
        "div",
        h("a.entry-title", { href: `/c/${one.id}` }, named(one.name)),
        h(
          "p.muted",
          games[one.rules]?.title(),
          " · ",
          named(one.seats.map(({ name }) => memberLabel(name)).join(", ") || t("Visitor")),
        ),
      ),
      button(t("Forget"), () => forget(one), { class: "quiet small" }),
    );
  return (
    knownCampaigns().length > 0 && card("known", t("Your campaigns"), null, h("ul.entries", knownCampaigns().map(line)))
  );
}

async function create({ host, name, moderator, rules, dice, ...own }) {
  api.token = host.trim();
  const [campaign, settings] = [{ name, moderator, rules, dice }, games[rules].settingsFrom(own)];
  const made = await api.write("", { ...campaign, settings, version: "latest" }).catch((refusal) => {
    if (refusal.status === 401) refusal.fields = { host: [refusal.message] };
    throw refusal;
  });
  remember(made, made.token);
  useToken(made.id, made.token);
  remindToKeep(made);
  // The token goes along, for a browser that keeps nothing.
  location.assign(`/c/${made.id}#token=${made.token}`);
}

const creation = (host, redraw) =>
  card(
    "creation",
    t("Start a campaign"),
    null,
    form(
      "creation",
      [
        row(text("name", t("Campaign's name"), { required: true }), text("moderator", t("Your name"))),
        oneOf(
          "rules",
          t("Rules"),
          Object.entries(games).map(([name, game]) => [name, game.title(), game.about()]),
          { value: chosen },
        ),
        h("div.column", { key: chosen }, games[chosen].creationFields()),
        diceField("sealed"),
        hostField(host),
      ],
      {
        submit: t("Create the campaign"),
        send: create,
        onchange(_, { name, value }) {
          if (name !== "rules") return;
          chosen = value;
          redraw();
        },
      },
    ),
  );
