// Says when a link cannot work for other people, what to do then, and what a page without HTTPS lacks.

import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { fold, note } from "../kit/parts.js";
import { qrCode } from "../kit/qr.js";
import { reachOf, site } from "../link/address.js";

const command = (flags) => h("div", h("code", { lang: "en" }, `reckon serve ${flags}`));
const anywhere = () => h("li", t("From anywhere, with a tunnel as the manual shows:"), " ", command("--tunnel …"));

/** Nothing, where anyone can open this server's links. */
export function reachAdvice() {
  const reach = reachOf(site());
  if (reach === "computer")
    return note(
      "warn",
      h(
        "p",
        h("b", t("Links from this server work only on this computer.")),
        " ",
        t("To let others in, start the server in one of these ways, and then make the link again."),
      ),
      h("ul", h("li", t("On the same Wi-Fi:"), " ", command("--wifi")), anywhere()),
    );
  return (
    reach === "network" &&
    note("plain", fold("same network", t("Links from this server work only on the same Wi-Fi or network."), h("ul", anywhere())))
  );
}

/** For a player in the same room. It is for dialogs, which are not drawn again. */
export function codeToScan(link) {
  if (reachOf(link) !== "network") return null;
  const place = h("div.column");
  qrCode(link, t("The link, for a camera")).then(
    (code) => place.append(code),
    () => {},
  );
  return place;
}

export const withoutHttps = (session) =>
  !isSecureContext &&
  session.you &&
  fold(
    "plain-http",
    t("This page has no HTTPS"),
    h(
      "p",
      t(
        "You can play as usual. But this browser cannot mark your moves as yours, check that receipts are genuine, or show notifications, and others on this network could read your link. The host can add HTTPS with a tunnel.",
      ),
    ),
  );
