// This browser's push subscription. It has one for the whole server, and each seat that wants notices hands it in.

import { language } from "../kit/language.js";
import { amend, recall } from "../kit/storage.js";
import { Api, hex } from "./api.js";
import { seatsOf } from "./seats.js";

const WORKER = "/service-worker.js";
let policy;

export const canPush = () => "serviceWorker" in navigator && "PushManager" in window;

/** By campaign and member: the device's id, and a mark of what the server was last told. */
const handedIn = (campaign) => recall("push", {})[campaign] ?? {};
const note = (campaign, member, entry) =>
  amend("push", {}, (all) => {
    all[campaign] = { ...all[campaign], [member]: entry };
  });

export const deviceOf = (session) => handedIn(session.id)[session.you.id]?.id;

const digest = async (text) =>
  hex(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)))).slice(0, 16);

async function subscription(key) {
  // The pages' policy takes a script's address only as a trusted type.
  policy ??= window.trustedTypes?.createPolicy("service-worker", { createScriptURL: () => WORKER });
  await navigator.serviceWorker.register(policy?.createScriptURL(WORKER) ?? WORKER);
  const { pushManager } = await navigator.serviceWorker.ready;
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
}

const markOf = (session, { endpoint }) => digest(`${endpoint} ${session.token} ${language}`);

async function handIn(session, made) {
  const { endpoint, keys } = made.toJSON();
  await session.api.write(`members/${session.you.id}/devices`, { endpoint, keys, lang: language });
  note(session.id, session.you.id, { id: await digest(endpoint), mark: await markOf(session, made) });
}

/** Call it straight from a click, or Safari does not ask. Resolves to why it failed, if the browser is the cause. */
export async function turnOn(session, key) {
  if ((await Notification.requestPermission()) !== "granted") return "denied";
  const made = await subscription(key).catch(() => null);
  return made ? handIn(session, made) : "failed";
}

export async function turnOff(api, campaign, member) {
  const id = handedIn(campaign)[member]?.id;
  if (id) await api.request(`members/${member}/devices?id=${id}`, { method: "DELETE" });
  note(campaign, member, undefined);
}

/** After a new link, another language, or a subscription that the browser has replaced. */
export async function renew(session) {
  const known = handedIn(session.id)[session.you.id];
  if (!known || !canPush() || Notification.permission !== "granted") return;
  const { push_key } = await session.api.get(`members/${session.you.id}/contact`);
  const made = push_key && (await subscription(push_key));
  if (made && (await markOf(session, made)) !== known.mark) await handIn(session, made);
}

/** Before this browser forgets a campaign's tokens. A token that no longer works has no devices. */
export const leave = (campaign) =>
  Promise.all(
    seatsOf(campaign).map(({ member, token }) =>
      turnOff(new Api(`campaigns/${campaign}`, token), campaign, member).catch((refusal) => {
        if (refusal.uncertain) throw refusal;
      }),
    ),
  );
