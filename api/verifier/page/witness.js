// The page as a witness: it takes a link, keeps other tabs out, and says what the worker has seen and signed.

/** A reloaded page's lock is freed a moment after the new page starts. */
const LOCK_PATIENCE = 3_000;
const SIGNED_SHOWN = 20;
const serving = { state: "idle" };

const witnessStates = () => ({
  idle: "",
  no_link: t("That is not a witness's link. Paste the whole link that the moderator sent you."),
  not_a_witness: t("That link is for a player or a moderator. Ask the moderator to invite you as a witness."),
  other_seat: t("This browser already witnesses that campaign from another seat. Ask the moderator for a new link for that seat."),
  other_line: t("This browser witnesses that campaign at another address since a move, and serves no second one."),
  hosted: t("This page came from that server, which could read your secret. Open a copy from your own disk."),
  unreachable: t("The server cannot be reached. Check the link, and try again."),
  unfit: t("This browser cannot keep a witness's secret and memory safely, so nothing was sent. Use a current browser, outside a private window."),
  elsewhere: t("Another tab is already the witness of this campaign. This one does nothing."),
  starting: t("Checking the campaign's past…"),
  watching: t("You are a witness. Leave this tab open, and keep the computer awake. The tab may be in the background."),
  replaced: t("Another witness has been started with your link, and new fights use it. Stop that one, and reload this page."),
  away: t("The server does not answer. The witness keeps trying."),
  behind: t("The server shows fewer events than this witness has seen, as after a restore. Nothing is confirmed."),
  unusable: t("What the server sent cannot be used. Nothing is confirmed, and the witness keeps trying."),
  revoked: t("This link no longer works. Paste a new one for the same seat, and your words stay the same."),
  newer: t("This campaign needs a newer release of this file. Nothing is confirmed."),
  lost: t("The browser has deleted this witness's memory, so it has stopped. Paste the link to start with new words."),
  alarm: t("Alarm: this witness has stopped for good. Save the evidence, and show it to the players."),
});
const RUNNING = ["starting", "watching", "replaced", "away", "behind", "unusable"];

function signedSentence({ path, throw: number }) {
  const [, fight, what] = path.split("/");
  if (what === "anchor") return t("Fight {fight}: fixed its part of every throw beforehand.", { fight });
  if (what === "link") return t("Fight {fight}: took part in throw {number}.", { fight, number });
  return what ? t("Fight {fight}: confirmed the end.", { fight }) : t("Joined as a witness.");
}

function alarmPart({ campaign, alarm }) {
  const save = element("button", "", t("Save the evidence"));
  const href = () => URL.createObjectURL(new Blob([JSON.stringify(alarm, null, 1)], { type: "application/json" }));
  save.onclick = () => Object.assign(element("a"), { href: href(), download: `evidence-${campaign.slice(0, 8)}.json` }).click();
  const why =
    alarm.kind === "two_histories"
      ? t("The server has vouched for two different pasts.")
      : t("The server vouched for event {n}, which breaks the rules.", alarm);
  return element("section", "summary failed", element("h2", "", why), save);
}

const seatParts = (seat, words) => [
  seat.alarm && alarmPart(seat),
  element("h2", "", element("bdi", "", seat.name)),
  element("p", "hint", t("Campaign"), " ", element("code", "", seat.campaign)),
  words && !seat.alarm && element("p", "", t("Post these eight words from your own account, so that the players can trust this witness:")),
  words && Object.assign(element("pre", "keep", words), { id: "fingerprint", lang: "en" }),
  fold("", t("For the command line"), Object.assign(element("pre", "keep", `--trust ${seat.key}`), { id: "key" })),
  element("h2", "", t("Seen and confirmed")),
  element("p", "", t("It has checked the campaign up to event {n}.", { n: seat.size })),
  element("ul", "signed", ...seat.signed.slice(0, SIGNED_SHOWN).map((one) => element("li", "", signedSentence(one), " ", element("span", "hint", utc(one.at))))),
];

function keptRow({ campaign, name }) {
  const [go, forget] = [t("Go on"), t("Forget")].map((label) => element("button", "", label));
  go.onclick = () => witness(campaign);
  forget.onclick = () =>
    confirm(t("This deletes the witness's secret, its memory and any evidence. A new one has other words, and cannot serve a fight that has begun.")) &&
    alone(campaign, () => vault.forget(campaign).then(() => report({ state: "idle" })));
  return element("li", "", element("bdi", "", name), " ", go, " ", forget);
}

let drawings = 0;
async function showWitness() {
  const [mine, now] = [++drawings, { ...serving }];
  const seats = await vault.seats().catch(() => []);
  if (mine !== drawings) return;
  const [seat, running] = [seats.find(({ campaign }) => campaign === now.campaign), RUNNING.includes(now.state)];
  const status = `${witnessStates()[now.state]} ${now.detail ?? ""}`.trim();
  if (byId("witness-status").textContent !== status) byId("witness-status").textContent = status;
  byId("witness").dataset.state = now.state;
  byId("join").hidden = running;
  byId("kept-seats").replaceChildren(...seats.map(keptRow));
  // Drawn anew only when it differs, so that the words can be selected and copied.
  const drawn = element("div", "", ...(seat && now.words ? seatParts(seat, now.words) : []));
  if (!drawn.isEqualNode(byId("seat").firstChild)) byId("seat").replaceChildren(drawn);
  document.title = `${now.state === "alarm" ? `✕ ${t("Alarm")}` : t("Be a witness")} · Dead Reckoning`;
}

function report(news) {
  Object.assign(serving, { detail: "" }, news);
  showWitness();
}

/** Does `work` while no other tab can. A browser also leaves a tab that holds a lock awake. */
async function alone(campaign, work) {
  try {
    await navigator.locks.request(`reckon-witness/${campaign}`, { signal: AbortSignal.timeout(LOCK_PATIENCE) }, work);
  } catch (error) {
    report(error.name === "TimeoutError" ? { state: "elsewhere" } : { state: "unfit", detail: error.message });
  }
}

/** Stores the link with the campaign's seat, which is made if there is none. Gives the reason if it will not. */
async function takeSeat(link) {
  const response = await callAs(link, "").catch(() => null);
  if ([401, 403].includes(response?.status)) return "revoked";
  const campaign = response?.ok && (await response.json().catch(() => null));
  if (!campaign) return "unreachable";
  if (campaign.you?.role !== "witness") return "not_a_witness";
  const { privateKey, publicKey } = await crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]);
  const [key, secret] = [await crypto.subtle.exportKey("raw", publicKey), crypto.getRandomValues(new Uint8Array(32))].map(toHex);
  const fresh = { member: campaign.you.id, privateKey, key, secret, turns: 0, size: 0, signed: [] };
  // One key for a campaign, whatever links the host sends: with two, each could be shown a history of its own.
  const seated = (kept = fresh) => kept.member === fresh.member && { ...kept, ...link, name: String(campaign.name) };
  navigator.storage?.persist?.();
  return (await vault.amend(link.campaign, seated)) ? null : "other_seat";
}

function witness(campaign, link) {
  if (RUNNING.includes(serving.state)) return;
  report({ state: "starting", campaign, words: "" });
  alone(campaign, async () => {
    // A worker that is shut out of the page's files is shut out of its vault too.
    const refusal = (await started) && workerReadsFiles ? link && (await takeSeat(link)) : "unfit";
    if (refusal) return report({ state: refusal });
    // So that a reload goes on. The address never holds the token.
    history.replaceState(null, "", `#${campaign}`);
    byId("link").value = "";
    report({ state: await ask("witness", { campaign, script: byId("serving").textContent }) });
  });
}

function join(event) {
  event.preventDefault();
  const [, origin, campaign, token] = byId("link").value.match(/(https?:\/\/[^\s/@]+)\/c\/([0-9a-f]{32})\/?#token=([\w.~-]+)/) ?? [];
  if (!token) report({ state: "no_link" });
  else if (URL.parse?.(origin)?.origin === location.origin) report({ state: "hosted" });
  else witness(campaign, { origin, campaign, token });
}

function openAsWitness() {
  byId("checking").hidden = true;
  byId("witness").hidden = false;
  byId("joining").onsubmit = join;
  byId("lang").addEventListener("change", showWitness);
  showWitness();
  const campaign = location.hash.slice(1);
  vault.read(campaign).then((seat) => seat && witness(campaign), () => report({ state: "unfit" }));
}
