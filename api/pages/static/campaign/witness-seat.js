// What to do with a witness's link: for the moderator who sends it, and for whoever opens it.

import { copyable } from "../kit/clipboard.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { button, card, named } from "../kit/parts.js";
import { forgetSeat } from "../link/seats.js";
import { verifierLink } from "./downloads.js";

export const witnessInvitation = (link) => [
  h(
    "p",
    t(
      "Send it privately to someone whom the players trust, and who does not run this server. Opened in a browser, it tells them what to do. It cannot be shown again; you can only replace it.",
    ),
  ),
  copyable(t("The witness's link"), link),
  h("p", t("Their witness shows eight words. They post those themselves, and each player compares them once.")),
];

export function witnessSeat(session, link) {
  const title = t("You are asked to be a witness");
  const leave = () => {
    forgetSeat(session.id, session.token);
    location.reload();
  };
  const content = h(
    "div.column.narrow",
    h("div.page-head", h("h1", title), h("p.muted", named(session.campaign.name))),
    h(
      "p",
      t(
        "A witness takes part in every throw, so that whoever runs the server cannot choose the dice. It runs on your own computer. This page is not the witness.",
      ),
    ),
    card(
      "always",
      t("Always on (recommended)"),
      null,
      h("p", t("Every throw waits for you. Install Dead Reckoning on a computer that stays on, and run this.")),
      copyable(t("Command"), `reckon witness "${link}"`),
    ),
    card(
      "evening",
      t("For one evening, with no install"),
      null,
      h(
        "p",
        t(
          "Open the offline verifier from your own disk, and choose “Be a witness”. Paste this link, and leave the tab open. Get that file from someone other than the host if you can: a changed copy could give your secret away.",
        ),
      ),
      copyable(t("The witness's link"), link),
      h("div.actions", verifierLink("small")),
    ),
    card(
      "words",
      t("Then post your words"),
      null,
      h("p", t("Your witness shows eight words. Post them from your own account, where the players know you. Keep the link to yourself.")),
    ),
    h("div.actions", button(t("Go to the campaign"), leave)),
  );
  return { title, content };
}
