// The Ed25519 keys that this browser holds for a seat, and what it signs with them.

import { amend, keepsEverything, recall } from "../kit/storage.js";
import { hex, randomHex } from "./api.js";
import { fromHex } from "./receipts.js";

// WebCrypto takes a bare secret only inside PKCS #8, which has these bytes before it (RFC 8410).
const PKCS8 = "302e020100300506032b657004220420";

const utf8 = (text) => new TextEncoder().encode(text);
const opened = (secret) => crypto.subtle.importKey("pkcs8", fromHex(PKCS8 + secret), "Ed25519", true, ["sign"]);

/** The key that a secret gives. Null if it is damaged, on plain HTTP, and in a browser without Ed25519. */
export async function keyOf(secret) {
  try {
    const { x } = await crypto.subtle.exportKey("jwk", await opened(secret));
    const bytes = Array.from(atob(x.replaceAll("-", "+").replaceAll("_", "/")), (sign) => sign.charCodeAt(0));
    return { secret, key: hex(bytes) };
  } catch {
    return null;
  }
}

/** The server sorts by code point, as UTF-8 does. JavaScript's own order differs, by UTF-16. */
const byCodePoint = (one, other) => (hex(utf8(one)) < hex(utf8(other)) ? -1 : 1);

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value?.constructor !== Object) return JSON.stringify(value ?? null);
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  return `{${names.sort(byCodePoint).map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
}

async function signed({ secret }, tag, ...parts) {
  const counted = parts.map(utf8).map((part) => [fromHex(part.length.toString(16).padStart(8, "0")), part]);
  const message = Uint8Array.from([utf8(`reckon/v1/${tag}\0`), ...counted.flat()].flatMap((bytes) => [...bytes]));
  return hex(new Uint8Array(await crypto.subtle.sign("Ed25519", await opened(secret), message)));
}

export const signEnrolment = (held, campaign, member) => signed(held, "enrol", campaign, member);
export const signClaim = (held, campaign) => signed(held, "claim", campaign, held.key);
export const signTie = (held, campaign, member, bot) => signed(held, "tie", campaign, member, bot);
export const signStatement = (held, statement) => signed(held, "statement", canonical(statement));

/** Every key that the seat has had here, since a new one is kept before the log is known to have it. */
export class Keys {
  constructor(campaign, member) {
    this.name = `keys/${campaign}/${member}`;
  }

  get all() {
    return recall(this.name, []);
  }

  find(key) {
    return this.all.find((held) => held.key === key);
  }

  /** `saved` says that the reader has a link with it. */
  add(held) {
    amend(this.name, [], (all) => all.splice(0, Infinity, ...all.filter(({ key }) => key !== held.key), held));
  }

  /** Null where this browser cannot sign, or would lose the key with the tab. */
  async make() {
    const held = await keyOf(randomHex(32));
    if (held) this.add(held);
    return keepsEverything() ? held : null;
  }
}
