// A member's own link: saving it with its key, taking a key from one, and starting again without it.

import { copyable } from "../kit/clipboard.js";
import { ask, openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { button, card, deed, note } from "../kit/parts.js";
import { qrCode } from "../kit/qr.js";
import { keep, recall } from "../kit/storage.js";
import { site } from "../link/address.js";

export const linkWith = (session, token) => `${site()}/c/${session.id}#token=${token}`;

const unkept = ({ id, you }) => `unkept-link/${id}/${you.id}`;

/** Whoever starts a campaign was never sent a link, so only this browser has it. */
export const remindToKeep = (campaign) => keep(unkept(campaign), true);
const isUnkept = (session) => Boolean(session.you) && recall(unkept(session), false);

const words = (session) => copyable(t("Your words"), session.you.fingerprint, 2);
const wordsAdvice = () =>
  t("Post these words once from your own forum or chat account. Verdicts show them beside your moves, so the group can tell that the moves are yours.");

export async function showOwnLink(session) {
  // Without a key the link is still worth having, and the first move tries again.
  if (session.signer.wantsKey) await session.enrol().catch(() => {});
  const { held, keys } = session.signer;
  const link = linkWith(session, session.token) + (held ? `&key=${held.secret}` : "");
  const code = await qrCode(link, t("Your link, for a camera")).catch(() => null);
  const saved = (close) => () => {
    if (held) keys.add({ ...held, saved: true });
    if (isUnkept(session)) keep(unkept(session), false);
    close();
    session.draw();
  };
  openDialog(t("Your link"), (close) => [
    h(
      "p",
      held
        ? t("Keep this link in place of your invitation, and show it to nobody, not even the moderator. Open it, or scan it, to play on another device.")
        : t("It is your only way into this campaign. Keep it somewhere safe, and use it to open this page on another device."),
    ),
    copyable(t("Personal link"), link, held ? 5 : 3),
    code,
    held && [h("p", wordsAdvice()), words(session)],
    (held || isUnkept(session)) && h("div.actions", button(t("I have saved it"), saved(close), { class: "primary" })),
  ]);
}

export function reminderToSave(session) {
  const { held } = session.signer;
  const why = isUnkept(session)
    ? t("There is no password, and only this browser has your link to the campaign.")
    : held && !held.saved && t("This device marks your moves as yours. Save your link, so that another device can too.");
  return why && h("div.save-link", note("plain", h("p", why), deed(t("Save your link"), () => showOwnLink(session))));
}

export const ownWords = (session) =>
  session.signer.held &&
  card(
    "words",
    t("Your moves are marked as yours"),
    button(t("Get new words"), () =>
      replaceKey(session, t("Get new words"), t("Do this if somebody else may have seen your link, and then get a new link too. Your other devices will need it.")),
    ),
    h("p", wordsAdvice()),
    words(session),
  );

export const startAgain = (session) =>
  replaceKey(
    session,
    t("Start again on this device"),
    t("Your moves will count as yours again. Verdicts will flag the change, so tell the group, and post your words."),
  );

const replaceKey = (session, title, consequence) =>
  ask(title, h("p", consequence), {
    submit: title,
    send: () => session.replaceKey(),
    done: (reply) =>
      reply ? showOwnLink(session) : notify(cannotSign(), "bad"),
  });

const cannotSign = () =>
  isSecureContext
    ? t("This browser cannot mark moves as yours here. Try another one.")
    : t("No browser can mark moves as yours on a page without HTTPS.");

/** Whoever made the link can sign with its key too, so only one that the reader saved is safe. */
export async function askAboutKey(session, secret) {
  const offered = await session.signer.offered(secret);
  if (!offered) return;
  const take = (close) => () => {
    session.signer.keys.add({ ...offered, saved: true });
    session.outbox?.own(offered.key);
    close();
    session.draw();
  };
  openDialog(t("Did you save this link yourself?"), (close) => [
    h("p", t("If somebody else gave it to you, they can make moves that look like yours. Your words would be:")),
    h("p", h("b", { lang: "en" }, session.you.fingerprint)),
    h(
      "div.actions",
      button(t("Yes, I saved it"), take(close), { class: "primary" }),
      button(t("No, I was given it"), close),
    ),
  ]);
}
