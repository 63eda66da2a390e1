// The front page's card for a campaign that comes from another server.

import { leftBehind, readLink } from "./campaign/moving.js";
import { reachAdvice } from "./campaign/sharing.js";
import { copyable } from "./kit/clipboard.js";
import { ask, openDialog } from "./kit/dialog.js";
import { h } from "./kit/dom.js";
import { text } from "./kit/fields.js";
import { t } from "./kit/language.js";
import { button, card, named } from "./kit/parts.js";
import { site } from "./link/address.js";
import { Api } from "./link/api.js";
import { remember, useToken } from "./link/seats.js";

const api = new Api("host");

/** Where a link has given the token, the field shows only if the server refuses it. */
export const hostField = (host) =>
  text("host", t("Host's token"), {
    type: "password",
    required: true,
    value: api.token ?? host,
    "data-given": Boolean(host),
    hint: !host && t("Whoever runs this server gets a link that fills this in, with “reckon welcome”."),
  });

function asHost(host, request) {
  api.token = host.trim();
  return request().catch((refusal) => {
    if (refusal.status === 401) refusal.fields = { host: [refusal.message] };
    throw refusal;
  });
}

const prepare = (host) =>
  ask(t("Prepare a move"), [text("link", t("The campaign's link on the old server"), { required: true }), hostField(host)], {
    submit: t("Make the link"),
    send: ({ link, host }) => asHost(host, () => api.get(`successor?campaign=${readLink(link, "link").id}`)),
    done: ({ id }) =>
      openDialog(t("Prepare a move"), () => [
        h("p", t("On the old server, open Settings, choose “Move to another server”, and paste this link.")),
        copyable(t("The campaign's new link"), `${site()}/c/${id}`, 2),
        reachAdvice(),
      ]),
  });

async function arrived(made) {
  remember(made, made.token);
  useToken(made.id, made.token);
  const [href, { withheld }] = [`/c/${made.id}#token=${made.token}`, made.moves.at(-1)];
  const sheets = withheld.length ? await new Api(`campaigns/${made.id}`, made.token).all("characters").catch(() => []) : [];
  const names = withheld.map((who) => sheets.find(({ id }) => id === who)?.name ?? who);
  openDialog(t("The campaign is here"), () => [
    names.length > 0 && h("p", named(leftBehind(names))),
    h("p", t("Players who have their eight words take their seats with their old links. Give the others a new link, under Members.")),
    copyable(t("Personal link"), site() + href),
    h("div.actions", h("a.button.primary", { href }, t("Open the campaign"))),
  ]);
}

function bring(host) {
  const send = ({ file, host }) => {
    const form = new FormData();
    form.append("file", file);
    return asHost(host, () => api.write("continuations", form));
  };
  const hint = t(
    "Unless the old server closed the campaign for this one, it is shown for good as without the old host's consent, and open fights are abandoned. For a file over 5 MB, the host runs “reckon continue”.",
  );
  ask(
    t("Continue from a file"),
    [text("file", t("The campaign's export"), { type: "file", required: true, hint }), hostField(host)],
    { submit: t("Continue the campaign"), send, done: arrived },
  );
}

export const arriving = (host) =>
  card(
    "arriving",
    t("From another server"),
    null,
    h("p", t("Move a campaign here from another Dead Reckoning server, or continue one whose server is gone.")),
    h(
      "div.actions",
      button(t("Prepare a move"), () => prepare(host)),
      button(t("Continue from a file"), () => bring(host)),
    ),
  );
