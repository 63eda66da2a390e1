// A campaign's witnesses: when each was last seen, and whether the reader trusts its key.

import { ask } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { prose } from "../kit/fields.js";
import { realTime, t } from "../kit/language.js";
import { badge, button, card, english, named } from "../kit/parts.js";
import { Refusal } from "../link/api.js";
import { holdsWords, setTrust, trustedKeys } from "../link/trust.js";
import { invite } from "./members.js";

/** Seconds. A witness that is awake calls several times in a minute. */
const AWAY = 180;

const lastSeen = (session, id) => session.members.find((one) => one.id === id)?.last_seen ?? 0;

export function seenWords(session, id) {
  const [time, name] = [lastSeen(session, id), session.memberName(id)];
  if (!session.members.find((one) => one.id === id)?.has_token) return t("The link of {name} is revoked.", { name });
  return time ? t("{name} was last seen: {time}.", { name, time: realTime(time) }) : t("{name} has not been seen yet.", { name });
}

/** The words are pasted, not ticked off: a host can make a key whose first few words look right. */
function compare(session, { member, key, fingerprint }) {
  const advice = t(
    "Trust a witness only if you know who runs it, and they do not run the server. Take the words from that person's own post, never from this page or from the host.",
  );
  const differ = t("These are not this witness's words. Do not trust it until they are the same.");
  ask(
    t("Trust {name}?", { name: session.memberName(member) }),
    [h("p", advice), prose("words", t("The eight words that they posted"), { required: true, spellcheck: "false" })],
    {
      submit: t("Compare the words"),
      send: ({ words }) => {
        if (!holdsWords(words, fingerprint)) throw new Refusal(422, { message: differ, fields: { words: [differ] } });
        setTrust(session.id, key, true);
        session.draw();
      },
      done: t("The words are the same. This browser remembers that you trust this witness."),
    },
  );
}

/** `witness` has a member's id, and a key once it has enrolled. `about` is shown under its name. */
export function witnessLine(session, witness, badges, about) {
  const { member, key, fingerprint } = witness;
  const trusted = trustedKeys(session.id).includes(key);
  const distrust = () => {
    setTrust(session.id, key, false);
    session.draw();
  };
  return h(
    "li.entry",
    { key: member },
    h(
      "div",
      h("p.badges", h("b", named(session.memberName(member))), trusted && badge(t("You trust it"), "good", "✓"), badges),
      key && h("p.muted", english(fingerprint)),
      about && h("p.muted", named(about)),
    ),
    key &&
      (trusted
        ? button(t("Stop trusting"), distrust, { class: "small quiet" })
        : button(t("Compare the words"), () => compare(session, witness), { class: "small" })),
  );
}

/** Nothing, in a campaign that uses no witness. */
export function witnesses(session) {
  const seated = session.members.filter(({ role, has_token }) => role === "witness" && has_token);
  const wanted = session.campaign.dice === "witnessed";
  if (!wanted && !seated.length) return null;
  const line = ({ id, key, fingerprint }) => {
    const away = Date.now() / 1000 - lastSeen(session, id) > AWAY;
    const state = key ? away && badge(t("Away"), "warn") : badge(t("Not started yet"), "warn");
    return witnessLine(session, { member: id, key, fingerprint }, state, seenWords(session, id));
  };
  return card(
    "witnesses",
    t("Witnesses"),
    session.moderates && button(t("Invite a witness"), () => invite(session, "witness"), { class: "small" }),
    seated.length > 0 && h("ul.entries", seated.map(line)),
    !wanted && h("p.hint", t("New fights take no witness until the settings choose witnessed dice.")),
    wanted &&
      !seated.some(({ key }) => key) &&
      h("p", t("No fight can start until a witness is running. Every throw waits for it, so choose one that is always on.")),
  );
}
