// The witnesses of a verdict, and the keys that the reader trusts in each campaign. Only the reader adds one.

const TRUSTED = "reckon/verifier/trusted";
/** Stands in where the browser keeps nothing. */
let unsavedTrust;

/** JSON: for each campaign's id, its trusted keys. */
function trustedKeys() {
  try {
    return unsavedTrust ?? localStorage.getItem(TRUSTED) ?? "{}";
  } catch {
    return "{}";
  }
}

function changeTrust(campaign, change) {
  const all = JSON.parse(trustedKeys());
  const text = JSON.stringify({ ...all, [campaign]: change(all[campaign] ?? []) });
  try {
    localStorage.setItem(TRUSTED, text);
  } catch {
    unsavedTrust = text;
  }
  check({ focus: true });
}

/** The words are pasted, not ticked off: a host can make a key whose first few words look right. */
function comparing(audit, strangers) {
  const words = Object.assign(element("textarea"), { id: "posted", rows: 2, spellcheck: false });
  const [compare, fault] = [element("button", "", t("Compare the words")), element("p", "warning")];
  fault.role = "alert";
  compare.onclick = () => {
    const posted = ` ${words.value.toLowerCase().replace(/[^a-z]+/g, " ")} `;
    const matching = strangers.filter(({ fingerprint }) => posted.includes(` ${fingerprint} `));
    // A whole thread would also hold the words that the host posted for a witness of their own.
    if (matching.length > 1) fault.textContent = t("Paste the words of one witness at a time.");
    else if (!matching.length) fault.textContent = t("These are not this witness's words. Do not trust it until they are the same.");
    else changeTrust(audit.campaign, (keys) => [...keys, matching[0].key]);
  };
  return [
    element("p", "hint", t("Trust a witness only if you know who runs it, and they do not run the server. Take the words from that person's own post, never from this page or from the host.")),
    element("label", "", t("The eight words that they posted"), words),
    compare,
    fault,
  ];
}

function witnessesPart(audit) {
  const all = [...new Map(audit.fights.flatMap(({ witnesses }) => witnesses ?? []).map((one) => [one.key, one])).values()];
  if (!all.length) return null;
  const row = ({ member, key, fingerprint, trusted }) => {
    const distrust = element("button", "", t("Stop trusting"));
    distrust.onclick = () => changeTrust(audit.campaign, (keys) => keys.filter((one) => one !== key));
    const name = element("p", "", element("strong", "", nameOf(audit, member)), trusted && ` · ✓ ${t("You trust it")}`);
    return [name, Object.assign(element("p", "hint", fingerprint), { lang: "en" }), trusted && distrust];
  };
  const strangers = all.filter(({ trusted }) => !trusted);
  const whole = fold("witnesses", t("Witnesses"), ...rows(all, row), ...(strangers.length ? comparing(audit, strangers) : []));
  whole.open = strangers.length === all.length;
  return whole;
}
