// Files to take away. The one that is safe to share comes first, and one with the reader's secrets only if it differs.

import { save } from "../kit/clipboard.js";
import { h } from "../kit/dom.js";
import { language, t, tn } from "../kit/language.js";
import { card, deed, fold, note } from "../kit/parts.js";
import { readReceipt } from "../link/receipts.js";

/** The most that the API takes in one address. */
const MOST_SIZES = 200;

/** A plain link could not carry the token, which decides what the file may show. */
export const download = (session, label, path, { ending = "", ...options } = {}) =>
  deed(
    label,
    async () => {
      const response = await session.api.request(path, { signal: null });
      const [, name] = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/);
      save(await response.blob(), name.replace(".", `${ending}.`));
    },
    options,
  );

export const verifierLink = (kind) => h("a.button", { class: kind, href: "/verifier.html" }, t("Offline verifier"));
export const verifierAdvice = () =>
  t(
    "The verifier is one file that checks a proof on your own computer. A copy from this server is only as good as this server: if you doubt it, get one elsewhere.",
  );

/** The size of every receipt that this browser holds, the most telling first. */
function heldSizes(session) {
  const { evidence, receipts, alarm } = session.witness.kept;
  const sent = (session.outbox?.kept.sent ?? []).map(({ receipt }) => receipt);
  const texts = [...sent, ...receipts, ...evidence, ...(alarm?.receipts ?? [])].reverse();
  return texts.map((text) => readReceipt(text)?.size).filter(Boolean);
}

const address = (path, ...pairs) => `${path}?${new URLSearchParams(pairs.flat())}`;
const asSizes = (sizes) => sizes.slice(0, MOST_SIZES).map((size) => ["size", size]);
const safe = (session, label, path, options) => download(session, label, `${path}&public=true`, options);

function withSecrets(session, files) {
  const options = { class: "small", ending: "-with-secrets" };
  return (
    files.length > 0 &&
    fold(
      "with-secrets",
      t("With your secrets"),
      note(
        "warn",
        h("p", t("Do not share this. It shows secret bites or rulings that others may not see.")),
        h(
          "div.actions",
          files.map(([label, path]) => download(session, label, path, options)),
        ),
      ),
    )
  );
}

/** Which of the reader's files hold a secret. The log is searched once, and then only where it can have changed. */
function readSecrets(session, fight) {
  if (!session.you) return {};
  const fetch = (known) => {
    const after = known ? (known.event ?? known.size + 1) - 1 : 0;
    return session.api.get(address("secrets", [["after", after]], fight ? [["fight", fight]] : []));
  };
  const { role, characters } = session.you;
  return session.read(`secrets ${fight} ${role} ${characters}`, { fetch }).data ?? {};
}

/** `given` are the sizes of pasted receipts, `audit` says what the proof covers, and `beside` are more buttons. */
export function proofDownloads(session, fight, audit, given, ...beside) {
  const every = [...new Set([...given, ...heldSizes(session)])];
  const outside = (last) => every.filter((size) => !audit || size < audit.first - 1 || size > last);
  // Where they are too many to name, the file itself goes on to the later ones.
  const crowded = audit && outside(audit.last).length > MOST_SIZES;
  const through = crowded && Math.max(audit.last, ...every.filter((size) => size <= session.campaign.size));
  const sizes = outside(through || audit?.last);
  const path = address(`fights/${fight.number}/proof`, asSizes(sizes), through ? [["through", through]] : []);
  const missed = audit ? sizes.length - MOST_SIZES : 0;
  const secrets = readSecrets(session, fight.number);
  return [
    h("div.actions", safe(session, t("Download the proof"), path, { class: "small" }), beside),
    missed > 0 &&
      h(
        "p.hint",
        tn(
          "One proof cannot reach all of your receipts: {n} is left over. The whole campaign, on the Proof tab, does.",
          "One proof cannot reach all of your receipts: {n} are left over. The whole campaign, on the Proof tab, does.",
          missed,
        ),
      ),
    withSecrets(session, secrets.event ? [[t("The proof, with secrets"), path]] : []),
  ];
}

export function campaignDownloads(session) {
  const separator = [["separator", language === "en" ? "comma" : "semicolon"]];
  const lost = [...new Set(heldSizes(session))].filter((size) => size > session.campaign.size);
  const [whole, sheets, events] = [
    address("export", asSizes(lost)),
    address("characters.csv", separator),
    address("events.csv", separator),
  ];
  const secrets = readSecrets(session);
  return card(
    "exports",
    t("Take it with you"),
    null,
    h("p", t("These files hold no secret bite or ruling, so they are safe to share.")),
    h(
      "div.actions",
      safe(session, t("The whole campaign, as a proof"), whole),
      verifierLink(),
      safe(session, t("Sheets as CSV"), sheets),
      safe(session, t("Events as CSV"), events),
    ),
    withSecrets(
      session,
      [
        secrets.event && [t("The campaign, with secrets"), whole],
        secrets.sheets && [t("Sheets, with secrets"), sheets],
        secrets.event && [t("Events, with secrets"), events],
      ].filter(Boolean),
    ),
    h("p.hint", verifierAdvice()),
  );
}
