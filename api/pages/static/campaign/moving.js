// Moving to another server: closing the campaign here, pointing there, and taking a seat after the move.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { text } from "../kit/fields.js";
import { listed, t } from "../kit/language.js";
import { button, named, note, offer } from "../kit/parts.js";
import { Api, Refusal } from "../link/api.js";
import { Keys, keyOf, signClaim } from "../link/keys.js";
import { privateFileButton } from "../play/preparation.js";
import { download } from "./downloads.js";
import { showOwnLink } from "./own-link.js";

export const faultIn = (field, message) => new Refusal(422, { message, fields: { [field]: [message] } });

/** The server and the id in any address of a campaign. */
export function readLink(link, field) {
  const [, site, id] = link.trim().match(/^(https?:\/\/[^#?]*?)\/c\/([0-9a-f]{32})/) ?? [];
  if (!id) throw faultIn(field, t("This is not a campaign's link. Check that it is whole."));
  return { site, id };
}

function close(session) {
  const send = ({ successor }) => {
    const { site, id } = readLink(successor, "successor");
    return session.write("close", { successor: id, site });
  };
  ask(
    t("Move to another server"),
    [
      h(
        "ol",
        h("li", t("On the new server's front page, choose “Prepare a move”. It gives you the campaign's new link.")),
        h("li", t("Paste that link here, and close the campaign.")),
        h("li", t("Download the campaign, and give the file to the new server's front page.")),
        h("li", t("If you have drafts or notes, download them too, and load them there under Settings, Preparation.")),
      ),
      text("successor", t("The campaign's new link"), { required: true }),
      note("warn", h("p", t("Closing cannot be undone. The campaign can still be read and downloaded here."))),
    ],
    { submit: t("Close the campaign here"), danger: true, send, done: () => scrollTo(0, 0) },
  );
}

export function movingOffer(session) {
  const { version, open_fights, successor } = session.campaign;
  return (
    version > 1 &&
    !successor &&
    offer(
      "moving",
      [
        t("The log, the members and all proofs go along. Everyone gets a new link."),
        " ",
        open_fights.length > 0 && t("You can move when no fight is open."),
      ],
      button(t("Move to another server"), () => close(session), { class: "small" }),
    )
  );
}

/** The link to the new server holds no key: the moderator chose that address. */
function departure(session) {
  const { id, site } = session.campaign.successor;
  const isModerator = session.you?.role === "moderator";
  return note(
    "warn",
    h("p", h("b", t("This campaign has moved.")), " ", site ? h("a", { href: `${site}/c/${id}` }, site) : h("code", id)),
    isModerator &&
      h("p", t("To finish the move, give this file to the new server's front page. It holds secrets: do not share it.")),
    session.signer.held && h("p", t("To take your seat there, you need your personal link from here.")),
    h(
      "div.actions",
      isModerator && download(session, t("Download the campaign"), "export?gzip=true", { ending: "-with-secrets" }),
      session.moderates && privateFileButton(session),
      session.signer.held && button(t("Your link"), () => showOwnLink(session)),
    ),
  );
}

function arrival(session) {
  const { moves } = session.campaign;
  const awaited = session.members.filter((member) => member.awaited);
  const withheld = moves.at(-1).withheld.map((who) => session.sheet(who)?.name ?? who);
  const lines = [
    moves.some(({ consent }) => !consent) &&
      h("p", t("This campaign was continued from an export, without the old host's consent.")),
    session.moderates &&
      awaited.length > 0 && [
        h(
          "p",
          named(t("Not here yet: {names}.", { names: listed(awaited.map(({ label }) => label)) })),
          " ",
          h("a", { href: `/c/${session.id}#members` }, t("Members")),
        ),
      ],
    !session.you &&
      awaited.some(({ key }) => key) && [
        h("p", t("This campaign has moved here from another server.")),
        claimButton(session),
      ],
    session.moderates && withheld.length > 0 && location.hash === "#settings" && h("p", named(leftBehind(withheld))),
  ].filter(Boolean);
  return lines.length > 0 && note("plain", lines);
}

export const leftBehind = (names) =>
  t("The export withholds secret checks or rulings of {names}. Ask their players, and rule on any infection.", {
    names: listed(names),
  });

export function movingNews(session) {
  const { successor, moves } = session.campaign ?? {};
  const news = [successor && departure(session), moves && arrival(session)].filter(Boolean);
  return news.length > 0 && h("div.unseated", { key: "moving" }, news);
}

async function claim(id, api, link) {
  const held = await keyOf(link.trim().split("&key=")[1] ?? "");
  if (!held) throw faultIn("link", t("This link cannot take a seat in this browser. Ask the moderator for a new link."));
  const seat = await api.write("claims", { key: held.key, signature: await signClaim(held, id) });
  new Keys(id, seat.id).add({ ...held, saved: false });
  return seat;
}

export const claimButton = ({ id }) =>
  button(t("Take my seat after a move"), () => {
    const api = new Api(`campaigns/${id}`);
    ask(
      t("Take my seat after a move"),
      text("link", t("Your personal link from the old server"), {
        required: true,
        hint: t("Paste it only on a server that your group has agreed on. Its pages can then make moves that count as yours."),
      }),
      {
        submit: t("Take my seat"),
        send: ({ link }) => claim(id, api, link),
        done: ({ token }) => location.assign(`/c/${id}#token=${token}`),
      },
    );
  });
