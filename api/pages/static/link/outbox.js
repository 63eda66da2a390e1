// What a player sent from this browser, held against what the log says that they did.

import { amend, recall } from "../kit/storage.js";
import { hex, randomHex } from "./api.js";
import { Keys } from "./keys.js";
import { fromHex } from "./receipts.js";
import { Tree } from "./tree.js";

const KEPT = 500;
// The log may show a command before its reply comes, so the latest in this member's name are kept to compare.
const AWAITING_REPLIES = 30;
const TELLING = ["command_given", "dice_awaited", "throw_opened"];
const nameOf = (campaign, member) => `sent/${campaign}/${member}`;

/**
 * An entry of `sent` has `told` once a reply has said which event logged it, `n` once the log has shown it, and
 * `settled` once the two have been compared. It is `lost` if it belongs to a past that the reader has given up.
 */
export class Outbox {
  /** The tree as the last review left it. */
  #grown = null;

  /** A moderator has one only if they have been a player here, since they may be one again. */
  static of(api, { id, you, size }, losses) {
    const wanted = you && (you.role === "player" || recall(nameOf(id, you.id)));
    return wanted ? new Outbox(api, id, you.id, size, losses) : null;
  }

  /** What was done before this browser first held the token, at `size` events, is not questioned. */
  constructor(api, campaign, member, size, losses) {
    Object.assign(this, { api, member, name: nameOf(campaign, member), keys: new Keys(campaign, member) });
    this.blank = () => ({ read: size, losses: losses.length, sent: [], cuts: {}, findings: [] });
    this.#amend(() => {});
  }

  get kept() {
    return recall(this.name, this.blank());
  }

  #amend(change) {
    return amend(this.name, this.blank(), (kept) => {
      kept.logged ??= [];
      return change(kept);
    });
  }

  /** Noted before it leaves, since the log may show it before the answer comes. `key` is the one that signed it. */
  async sending(path, body, send, key) {
    const id = randomHex(8);
    const entry = { id, command: path, path, body, key, at: Math.floor(Date.now() / 1000) };
    this.#amend((kept) => (kept.sent = [...kept.sent, entry].slice(-KEPT)));
    try {
      const reply = await send();
      this.#amend((kept) => {
        const said = { receipt: reply.receipt, told: reply.logged?.n, command: reply.logged?.data.command };
        Object.assign(kept.sent.find((one) => one.id === id) ?? {}, said);
        settle(kept);
      });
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

  /** `losses` are the sizes at which the reader has accepted another past, where the log's numbers mean other events. */
  goOnFrom(losses) {
    if ((this.kept.losses ?? 0) === losses.length) return;
    this.#amend((kept) => {
      for (const entry of kept.sent) entry.lost = true;
      Object.assign(kept, { losses: losses.length, read: losses.at(-1) ?? kept.read, cuts: {}, logged: [] });
    });
  }

  /**
   * Reads the events that are new to it, and believes them only if they add up to the receipt's root.
   * `offered` are events that came unasked.
   */
  async review(receipt, characters, offered) {
    const { read, losses } = this.kept;
    if (!receipt || receipt.size <= read) return;
    const grown = this.#grown?.tree.size === read && this.#grown.losses === losses && this.#grown.tree;
    this.#grown = null;
    const [tree, telling] = [grown || (await this.#treeAt(read)), []];
    for (let more = true; more && tree.size < receipt.size;) {
      const path = `events?after=${tree.size}&limit=${Math.min(receipt.size - tree.size, 1000)}`;
      const items = offered?.[0]?.n === tree.size + 1 ? offered : (await this.api.get(path)).items;
      for (const event of items) await tree.add(event);
      telling.push(...items.filter(({ kind }) => TELLING.includes(kind)));
      more = items.length > 0;
    }
    const genuine = hex(await tree.root()) === hex(receipt.root);
    if (genuine) this.#grown = { tree, losses };
    this.#amend((kept) => {
      if (!genuine) kept.findings.push({ what: "other_log", n: receipt.size });
      else for (const event of telling.filter(({ n }) => n > kept.read)) this.#judge(kept, event, characters);
      kept.read = Math.max(kept.read, receipt.size);
      settle(kept);
      kept.logged = kept.logged.slice(-AWAITING_REPLIES);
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

  #judge(kept, event, characters) {
    const { n, kind, fight, data } = event;
    const sent = kept.sent.filter(({ lost }) => !lost);
    if (kind === "command_given" && data.by === this.member) {
      kept.logged.push(event);
      if (sent.some(({ told }) => told === n)) return;
      const unanswered = sent.find((one) => !one.told && !one.n && n <= reach(one) && agrees(one, event));
      if (unanswered) Object.assign(unanswered, { n, command: data.command });
      else if (data.signed && this.keys.find(data.key)) return;
      else if (data.role === "player" || characters.includes(data.actor)) question(kept, event);
    } else if (kind === "command_given" && data.discretion === "move_for_player" && characters.includes(data.actor)) {
      kept.findings.push({ what: "stood_in", n, fight, command: data.command, who: data.actor });
    } else if (kind === "dice_awaited") {
      // After a rewind the same throw waits for another command, which must not be chosen with the cut in view.
      delete kept.cuts[`${fight}/${data.pause.throw}`];
    } else if (kind === "throw_opened" && fight) {
      // A throw opens straight after the command that cuts it.
      const cut = sent.filter((one) => one.body.cut && [one.told, one.n].includes(n - 1));
      for (const entry of cut) entry.used = data.outside === entry.body.cut;
      delete kept.cuts[`${fight}/${data.throw}`];
    }
  }

  dismiss(what) {
    this.#amend((kept) => (kept.findings = kept.findings.filter((one) => one.what !== what)));
  }

  /** The reader has taken this key, so what it signed was theirs. */
  own(key) {
    this.#amend((kept) => (kept.findings = kept.findings.filter((one) => one.key !== key)));
  }

  /** The reader says that the commands in question were not theirs. */
  disown() {
    this.#amend((kept) => {
      for (const one of kept.findings) if (one.what === "elsewhere") one.what = "forged";
    });
  }
}

/** Every open page of a player cuts by itself, so nobody could say whether a cut was theirs. A key has its own alarm. */
function question(kept, { n, fight, data }) {
  if (data.command === "cut" || (data.command === "change_key" && data.args.key)) return;
  const what = data.key && !data.signed && data.actor ? "unsigned" : "elsewhere";
  kept.findings.push({ what, n, fight, command: data.command, key: data.signed && data.key });
}

/** Holds each reply's word against the log, as far as that has been read. */
function settle(kept) {
  const loggedAt = (n) => kept.logged.find((event) => event.n === n);
  for (const entry of kept.sent.filter(({ told, settled, lost }) => told <= kept.read && !settled && !lost)) {
    const [event, guessed] = [loggedAt(entry.told), loggedAt(entry.n)];
    const honest = Boolean(event) && agrees(entry, event) && bearsKey(entry, event) && entry.used !== false;
    kept.findings = kept.findings.filter(({ what, n }) => !["elsewhere", "unsigned"].includes(what) || n !== entry.told);
    Object.assign(entry, { n: entry.told, settled: true });
    if (!honest) {
      const fight = Number(entry.path.match(/^fights\/(\d+)/)?.[1]) || undefined;
      kept.findings.push({ what: entry.body.cut ? "other_cut" : "altered", n: entry.told, fight });
    } else if (guessed && !kept.sent.some((one) => !one.lost && [one.n, one.told].includes(guessed.n))) {
      question(kept, guessed);
    }
  }
}

/** A move that was signed here must be logged so. Outside a fight, one with a secret part loses its signature. */
const bearsKey = ({ key }, { fight, data }) => !key || !data.key || (data.key === key && Boolean(data.signed || !fight));

/** A command cannot lie beyond the receipt that its reply gave. */
const reach = ({ receipt }) => Number(receipt?.split(".")[2] ?? Infinity);

const plain = (value) =>
  JSON.stringify(value ?? null)
    .normalize()
    .replace(/\s|\\[nrt]/g, "");

const isEmpty = (value) => !value || (typeof value === "object" && !Object.keys(value).length);
const unescaped = (key) => key.replace(/\\u\{([0-9a-f]{1,6})\}/g, (_, code) => String.fromCodePoint(parseInt(code, 16)));

/** The log sorts an object's keys and escapes them, and fills in its defaults. No default is an object with something in it. */
function holds(logged, sent) {
  if (isEmpty(sent) || isEmpty(logged)) return isEmpty(sent) && isEmpty(logged);
  if (typeof sent !== "object" || typeof logged !== "object") return plain(sent) === plain(logged);
  if (Array.isArray(sent)) return sent.length === logged.length && sent.every((one, at) => holds(logged[at], one));
  const [found, given] = [logged, sent].map(
    (one) => new Map(Object.entries(one).map(([key, value]) => [plain(unescaped(key)), value])),
  );
  return (
    [...given].every(([key, value]) => holds(found.get(key), value)) &&
    [...found].every(([key, value]) => given.has(key) || typeof value !== "object" || isEmpty(value))
  );
}

/** Whether a logged command is what was sent. Dice notation is left out: the server puts it into plain form. */
function agrees({ path, body: { dice, ...body } }, { fight, data }) {
  const [resource, which, action] = path.split("/");
  const logged = { ...data.args, faces: data.faces };
  const addressed =
    resource === "fights"
      ? !which || (which === String(fight) && action === data.command)
      : !/\d$/.test(which) || which === String(logged[resource.slice(0, -1)]);
  // A comment on a roll becomes its reason if it has none.
  const reworded = (name, value) => name === "reason" && dice && !value;
  const same = ([name, value]) =>
    reworded(name, value) || holds(logged[name], value);
  return addressed && (!dice || "dice" in logged) && Object.entries(body).every(same);
}
