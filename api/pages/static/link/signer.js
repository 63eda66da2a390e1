// Signs a member's commands, and enrols a player's key before their first.

import { schemaOf } from "../games/index.js";
import { keepsEverything } from "../kit/storage.js";
import { hex } from "./api.js";
import { Keys, keyOf, signEnrolment, signStatement } from "./keys.js";
import { readReceipt } from "./receipts.js";

const FIRST_VERSION = 2;

export class Signer {
  #session;

  constructor(session) {
    this.#session = session;
  }

  get keys() {
    return new Keys(this.#session.id, this.#session.you?.id);
  }

  /** The key that the log has for this seat, if this browser holds it. */
  get held() {
    return this.keys.find(this.#session.you?.key);
  }

  /** The log has a key for this seat, and this browser does not. */
  get lacksKey() {
    const { you } = this.#session;
    return Boolean(you?.key) && you.role !== "witness" && !this.held;
  }

  /**
   * Only the key that the log has for this seat is ever offered. So nobody can slip a key of their own into an
   * invitation, and have the player enrol it.
   */
  async offered(secret) {
    const given = await keyOf(secret);
    return this.lacksKey && given?.key === this.#session.you.key ? given : null;
  }

  /** A page that is only looked at enrols nothing: the moderator may be trying out the invitation. */
  get wantsKey() {
    const { you, campaign } = this.#session;
    return campaign.version >= FIRST_VERSION && you.role === "player" && !you.key;
  }

  /** The path and body that enrol this browser's latest key, or a new one if that is in use. Null if it can keep none. */
  async enrolment() {
    const { id, you } = this.#session;
    const held = (!this.held && keepsEverything() && this.keys.all.at(-1)) || (await this.keys.make());
    if (!held) return null;
    const signature = await signEnrolment(held, id, you.id);
    return [`members/${you.id}/key`, { key: held.key, signature, ...(you.key && { replaces: you.key }) }];
  }

  /** The `signed` field of a command, if it can have one. `seen` is the size at which the reader saw what they are acting on. */
  async sign(path, body, seen) {
    const { held } = this;
    const { id, you, campaign } = this.#session;
    const addressed = held && commandAt(path, (await schemaOf(campaign.rules)).signable);
    if (!addressed) return undefined;
    const { command, fight, fields } = addressed;
    const receipt = await this.#receiptFor(seen);
    const statement = { campaign: id, by: you.id, command, fight, sent: { ...body, ...fields }, ...receipt };
    return { ...receipt, signature: await signStatement(held, statement) };
  }

  /** The latest receipt, unless things have moved on since `seen`: that would vouch for a question not yet read. */
  async #receiptFor(seen) {
    const { api, campaign, fights } = this.#session;
    const size = fights.some((fight) => fight.size === seen) ? Math.max(seen, campaign.size) : seen;
    const { receipt } = size === campaign.size ? campaign : await api.get(`checkpoint?size=${size}`);
    return { size, root: hex(readReceipt(receipt)?.root ?? []) };
  }
}

/** `signable` names the commands by their paths, in which a `{field}` stands for that field's value. */
function commandAt(path, signable) {
  for (const [template, command] of Object.entries(signable)) {
    const found = path.match(`^${template.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`);
    if (!found) continue;
    const value = (text) => (/^\d+$/.test(text) ? Number(text) : decodeURIComponent(text));
    const parts = Object.entries(found.groups ?? {}).map(([name, text]) => [name, value(text)]);
    const { fight, ...fields } = Object.fromEntries(parts);
    return { command, fight, fields };
  }
  return null;
}
