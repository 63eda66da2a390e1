// One campaign as one reader sees it, kept up to date. Pages draw from it and write through it.

import { language } from "../kit/language.js";
import { Api, Refusal } from "./api.js";
import { Outbox } from "./outbox.js";
import { readReceipt } from "./receipts.js";
import { remember, useToken } from "./seats.js";
import { Witness } from "./witness.js";

export class Session {
  campaign = null;
  characters = [];
  members = [];
  infections = [];
  /** The open ones or, with none, the last. */
  fights = [];
  /** Why the last refresh failed. */
  trouble = null;
  /** What the reader has picked on the page, such as a target. */
  picked = {};
  #readings = new Map();
  #refreshed = Promise.resolve();
  #queued = null;
  #watched = Promise.resolve();
  /** The campaign's size when the write under way was sent. */
  #writingAt = null;

  constructor(id, token, draw) {
    Object.assign(this, { id, token, draw, api: new Api(`campaigns/${id}`, token) });
    this.witness = new Witness(this.api, id);
  }

  get you() {
    return this.campaign?.you;
  }

  get moderates() {
    return this.you?.role === "moderator";
  }

  get mine() {
    return this.you ? [...this.you.characters, ...this.you.delegated] : [];
  }

  /** Then there can be news, or work to do, with no event: a relay's trouble, or a cut to send again. */
  get awaitsDice() {
    return this.fights.some(({ waiting }) => waiting?.for === "beacon" || (waiting?.for === "cut" && this.outbox));
  }

  actsFor(who) {
    return this.moderates || this.mine.includes(who);
  }

  sheet(who) {
    return this.characters.find(({ id }) => id === who);
  }

  memberName(id) {
    return this.members.find((member) => member.id === id)?.label ?? id;
  }

  pick(name, value) {
    this.picked[name] = value;
    this.draw();
  }

  /** Resolves once the page shows all that had happened when it was called. */
  refresh() {
    return (this.#refreshed = this.#queued ??=
      this.#refreshed
        .then(async () => {
          this.#queued = null;
          try {
            await this.#load();
            this.trouble = null;
          } catch (refusal) {
            if (!(refusal instanceof Refusal)) reportError(refusal);
            else this.trouble = refusal;
          }
          this.draw();
          if (!this.trouble) this.#watched = this.#watched.then(() => this.#watch()).catch(reportError);
        })
        .catch(reportError));
  }

  async #load() {
    const { api } = this;
    const campaign = await api.get("");
    if (campaign.receipt === this.campaign?.receipt && !this.awaitsDice) return;
    const [characters, members, infections, fights, library] = await Promise.all([
      api.all("characters"),
      api.all("members"),
      api.all("infections"),
      campaign.open_fights.length ? api.all("fights?status=open") : [],
      campaign.rules === "d20" ? api.get("library") : null,
    ]);
    if (!fights.length && campaign.fights) fights.push(await api.get(`fights/${campaign.fights}`));
    Object.assign(this, { campaign, characters, members, infections, fights, library });
    remember(campaign, this.token);
    this.outbox =
      this.you?.role === "player" ? (this.outbox ?? new Outbox(api, this.id, this.you.id, campaign.size)) : null;
  }

  /** What the page does unasked: it checks the past and, for a player, the moves in their name, and cuts. */
  async #watch() {
    const { campaign, outbox, fights } = this;
    await this.witness.see(campaign.receipt);
    try {
      if (outbox && !this.witness.kept.alarm) {
        await outbox.review(readReceipt(campaign.receipt), this.mine);
        for (const fight of fights)
          if (fight.waiting?.for === "cut" && fight.size <= campaign.size) await this.#cut(outbox, fight);
      }
    } catch (refusal) {
      // Another player cut first, or the server is away. The next refresh tries again.
      if (!(refusal instanceof Refusal)) throw refusal;
    }
    this.draw();
  }

  async #cut(outbox, { number, waiting, size }) {
    if (this.picked[`cut ${number}`] === size) return;
    // It names its throw in place of `expect`, which a mere narration would overtake.
    const [path, body] = [`fights/${number}/cut`, { cut: outbox.cutFor(number, waiting.throw), throw: waiting.throw }];
    const { receipt } = await outbox.sending(path, body, () => this.api.write(path, body));
    this.picked[`cut ${number}`] = size;
    outbox.confirmCut(number, waiting.throw);
    this.witness.see(receipt);
    this.refresh();
  }

  /** `expect` is the size at which the reader saw what they are acting on. */
  async write(path, body = {}, expect = this.campaign.size) {
    // Once the feed has shown the last write's result, a click is a new decision, even before that write's reply.
    const { size } = this.campaign;
    if (this.#writingAt === size) throw new Refusal(409, { code: "busy" });
    this.#writingAt = size;
    try {
      const send = () => this.api.write(path, body, body instanceof FormData ? null : expect);
      let sending = this.outbox ? this.outbox.sending(path, body, send) : send();
      if (path === `members/${this.you.id}/reissue`) sending = this.#adoptToken(sending);
      const reply = await sending;
      if (reply.receipt) this.witness.see(reply.receipt);
      return reply;
    } finally {
      await this.refresh();
      if (this.#writingAt === size) this.#writingAt = null;
    }
  }

  /** The feed may tell of the new token before the answer brings it, so no refresh starts until then. */
  #adoptToken(sending) {
    const adopted = sending.then((reply) => {
      useToken(this.id, (this.token = this.api.token = reply.token));
      return reply;
    });
    this.#refreshed = Promise.allSettled([this.#refreshed, adopted]);
    return adopted;
  }

  /** A move in a fight, as it stood when its button was drawn. */
  act(fight, action, body) {
    return this.write(`fights/${fight.number}/${action}`, body, fight.size);
  }

  /**
   * For a dialog, which hides the page for a while. Its write is stale if what it is about has changed meanwhile,
   * but not because somebody did something else. Sent again after that refusal, it goes through.
   */
  writerOn(subject) {
    let [seen, size] = [JSON.stringify(subject()), this.campaign.size];
    return (path, body) => {
      const expect = JSON.stringify(subject()) === seen ? this.campaign.size : size;
      return this.write(path, body, expect).catch((refusal) => {
        if (refusal.code === "stale") [seen, size] = [JSON.stringify(subject()), this.campaign.size];
        throw refusal;
      });
    };
  }

  /** Something that a page reads while it draws. It is fetched anew for each `version`; the old stays meanwhile. */
  read(name, { version = this.campaign.size, fetch = () => this.api.get(name) } = {}) {
    const key = `${language} ${name}`;
    if (!this.#readings.has(key)) this.#readings.set(key, {});
    const reading = this.#readings.get(key);
    reading.retry = () => {
      Object.assign(reading, { version: undefined, error: null });
      this.draw();
    };
    if (reading.version !== version && !reading.pending) {
      Object.assign(reading, { version, pending: true });
      fetch(reading.data)
        .then(
          (data) => ({ data, error: null }),
          (error) => ({ error }),
        )
        .then((result) => {
          Object.assign(reading, result, { pending: false });
          this.draw();
        });
    }
    return reading;
  }
}
