// What a player sent from this browser, held against what the log says that they did.

import { amend, recall } from "../kit/storage.js";
import { hex, randomHex } from "./api.js";
import { fromHex } from "./receipts.js";
import { Tree } from "./tree.js";

const KEPT = 500;
const TELLING = ["command_given", "dice_awaited", "throw_opened"];
// Where a command's name is not the end of its path.
const COMMANDS = {
  orders: "give_orders",
  rolls: "roll",
  disputes: "open_dispute",
  comments: "discuss_dispute",
  reissue: "reissue_token",
};
const plain = (value) =>
  JSON.stringify(value ?? null)
    .normalize()
    .replace(/\s|\\[nrt]/g, "");

export class Outbox {
  /** What was done before this browser first held the token, at `size` events, is not questioned. */
  constructor(api, campaign, member, size) {
    Object.assign(this, { api, member, name: `sent/${campaign}/${member}` });
    this.blank = () => ({ read: size, sent: [], cuts: {}, findings: [] });
    this.#amend(() => {});
  }

  get kept() {
    return recall(this.name, this.blank());
  }

  #amend(change) {
    return amend(this.name, this.blank(), change);
  }

  /** Noted before it leaves, since the log may show it before the answer comes. */
  async sending(path, body, send) {
    const [id, last] = [randomHex(8), path.split("/").at(-1)];
    const entry = { id, command: COMMANDS[last] ?? last, path, body, at: Math.floor(Date.now() / 1000) };
    this.#amend((kept) => (kept.sent = [...kept.sent, entry].slice(-KEPT)));
    try {
      const reply = await send();
      this.#amend((kept) => Object.assign(kept.sent.find((one) => one.id === id) ?? {}, { receipt: reply.receipt }));
      return reply;
    } catch (refusal) {
      if (!refusal.uncertain) this.#amend((kept) => (kept.sent = kept.sent.filter((one) => one.id !== id || one.n)));
      throw refusal;
    }
  }

  /** The same bytes for the same throw, however often it is tried: new ones would be a second roll. */
  cutFor(fight, number) {
    return this.#amend((kept) => (kept.cuts[`${fight}/${number}`] ??= randomHex(32)));
  }

  /** Reads the events that are new to it, and believes them only if they add up to the receipt's root. */
  async review(receipt, characters) {
    const { read } = this.kept;
    if (!receipt || receipt.size <= read) return;
    const [tree, telling] = [await this.#treeAt(read), []];
    for (let more = true; more && tree.size < receipt.size;) {
      const { items } = await this.api.get(
        `events?after=${tree.size}&limit=${Math.min(receipt.size - tree.size, 1000)}`,
      );
      for (const event of items) await tree.add(event);
      telling.push(...items.filter(({ kind }) => TELLING.includes(kind)));
      more = items.length > 0;
    }
    const genuine = hex(await tree.root()) === hex(receipt.root);
    this.#amend((kept) => {
      if (!genuine) kept.findings.push({ what: "other_log", n: receipt.size });
      else for (const event of telling.filter(({ n }) => n > kept.read)) this.#judge(kept, event, characters);
      kept.read = Math.max(kept.read, receipt.size);
    });
  }

  /** The server's word is enough here: with any other start, the same events could not reach the receipt's root. */
  async #treeAt(size) {
    if (Number.isInteger(Math.log2(size)))
      return new Tree(size, [fromHex((await this.api.get(`checkpoint?size=${size}`)).root)]);
    // The proof for one more event names the last subtree, then that event's leaf, then the others.
    const { proof } = await this.api.get(`consistency?old=${size}&new=${size + 1}`);
    return new Tree(size, [proof[0], ...proof.slice(2)].reverse().map(fromHex));
  }

  #judge(kept, { n, kind, fight, data }, characters) {
    const find = (what, more) => kept.findings.push({ what, n, fight, ...more });
    if (kind === "command_given" && data.by === this.member) {
      const entry = kept.sent.find((one) => !one.n && agrees(one, fight, data));
      if (entry) entry.n = n;
      else find("forged", { command: data.command });
    } else if (kind === "command_given" && data.discretion === "move_for_player" && characters.includes(data.actor)) {
      find("stood_in", { command: data.command, who: data.actor });
    } else if (kind === "dice_awaited") {
      // After a rewind the same throw waits for another command, which must not be chosen with the cut in view.
      delete kept.cuts[`${fight}/${data.pause.throw}`];
    } else if (kind === "throw_opened" && fight) {
      const mine = kept.sent.filter(({ path, body }) => path === `fights/${fight}/cut` && body.throw === data.throw);
      for (const entry of mine) entry.used = data.outside === entry.body.cut;
      // A cut that another player's beat to it was refused, and is no fault.
      if (mine.some((entry) => !entry.used && (entry.n || entry.receipt))) find("other_cut");
      delete kept.cuts[`${fight}/${data.throw}`];
    }
  }

  /** A cut that the server said it took, after the throw had been seen to use other bytes. */
  confirmCut(fight, number) {
    this.#amend((kept) => {
      const entry = kept.sent.findLast(({ path, body }) => path === `fights/${fight}/cut` && body.throw === number);
      const known = kept.findings.some((one) => one.what === "other_cut" && one.fight === fight);
      if (entry?.used === false && !known)
        kept.findings.push({ what: "other_cut", fight, n: Number(entry.receipt.split(".")[2]) });
    });
  }

  dismiss(whats) {
    this.#amend((kept) => (kept.findings = kept.findings.filter(({ what }) => !whats.includes(what))));
  }

  /** After the past has changed, the log's numbers mean other events. */
  startAnew(size) {
    this.#amend((kept) => (kept.read = size));
  }
}

function agrees({ command, path, body }, fight, given) {
  const [resource, which] = path.split("/");
  const addressed = { fights: fight, characters: given.args.character, disputes: given.args.dispute }[resource];
  const logged = { ...given.args, faces: given.faces };
  return (
    command === given.command &&
    (!which || !addressed || which === String(addressed)) &&
    Object.entries(body).every(([name, value]) => plain(value) === plain(logged[name]) || (!value && !logged[name]))
  );
}
