// One campaign as one reader sees it, kept up to date. Pages draw from it and write through it.

import { loadGame } from "../games/index.js";
import { language, memberLabel } from "../kit/language.js";
import { Api, pause, Refusal } from "./api.js";
import { catchUp, listsOf } from "./dashboard.js";
import { Outbox } from "./outbox.js";
import { isSameQuestion } from "./question.js";
import { readReceipt } from "./receipts.js";
import { remember, useToken } from "./seats.js";
import { Signer } from "./signer.js";
import { Witness } from "./witness.js";

// One failed check is a bad line. This many, while all else is answered, is a server that will not prove its past.
const FAILED_CHECKS = 3;
const RESENDS = 8;
const READ_AGAIN = 30_000;
const [LOOKS_FOR_A_CUT, BETWEEN_LOOKS] = [10, 400];

export class Session {
  campaign = null;
  /** Its game's pages. */
  game = null;
  characters = [];
  members = [];
  infections = [];
  /** The open ones or, with none, the last. */
  fights = [];
  /** The last steps of the story, newest first. */
  latest = [];
  /** A moderator's, with the state of their deliveries. */
  webhooks = [];
  /** Why the last refresh failed. */
  trouble = null;
  /** What the reader has picked on the page, such as a target. */
  picked = {};
  /** While it is set, what has been read once is not read again. */
  holdsReadings = false;
  #dashboard = null;
  /** The events and the proof that came with the last changes. */
  #news = {};
  #readings = new Map();
  #refreshed = Promise.resolve();
  #queued = null;
  #watched = Promise.resolve();
  /** The campaign's size when the write under way was sent. */
  #writingAt = null;
  #outbox = null;
  #failedChecks = 0;
  #remembered;

  constructor(id, token, draw) {
    Object.assign(this, { id, token, api: new Api(`campaigns/${id}`, token) });
    let spoken = language;
    this.draw = () => {
      draw();
      if (spoken !== language) this.refresh();
      spoken = language;
    };
    this.witness = new Witness(this.api, id);
    this.signer = new Signer(this);
  }

  get you() {
    return this.campaign?.you;
  }

  /** A visitor gives no commands, and nor does anyone in a campaign that has moved. */
  get mayWrite() {
    return Boolean(this.you) && !this.campaign.successor;
  }

  get moderates() {
    return this.mayWrite && this.you.role === "moderator";
  }

  get mine() {
    return this.you ? [...this.you.characters, ...this.you.delegated] : [];
  }

  get outbox() {
    return this.you?.role === "player" ? this.#outbox : null;
  }

  /** The server keeps showing receipts that it gives no proof for. */
  get unproved() {
    return this.#failedChecks >= FAILED_CHECKS;
  }

  /** A page adds no cut to a past that it doubts. */
  get cuts() {
    return Boolean(this.outbox) && !this.witness.kept.alarm && !this.unproved;
  }

  /** Then there can be news, or work to do, with no event: a relay's trouble, or a cut to send again. */
  get awaitsDice() {
    return this.fights.some(({ waiting }) => waiting?.for === "beacon" || (waiting?.for === "cut" && this.outbox));
  }

  /** A `version` for what others can change with no event. It moves on with the clock, and with the tab. */
  get fromTimeToTime() {
    return `${Math.floor(Date.now() / READ_AGAIN)} ${location.hash}`;
  }

  actsFor(who) {
    return this.moderates || (this.mayWrite && this.mine.includes(who));
  }

  sheet(who) {
    return this.characters.find(({ id }) => id === who);
  }

  memberName(id) {
    return memberLabel(this.members.find((member) => member.id === id)?.label ?? id);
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
            else [this.trouble, this.#failedChecks] = [refusal, 0];
          }
          this.draw();
          if (!this.trouble) this.#watched = this.#watched.then(() => this.#watch()).catch(reportError);
        })
        .catch(reportError));
  }

  async #load() {
    const { api } = this;
    const { dashboard, ...news } = await catchUp(api, this.#dashboard);
    if (dashboard === this.#dashboard) return;
    const [game, lists] = await Promise.all([loadGame(dashboard.campaign), listsOf(api, dashboard)]);
    const [{ campaign }, { infections, library, latest, webhooks }] = [lists, dashboard];
    Object.assign(this, lists, { game, infections, library, latest, webhooks });
    [this.#dashboard, this.#news] = [dashboard, news];
    remember(campaign, this.token, this.#remembered !== this.token);
    this.#remembered = this.token;
    this.#outbox ??= Outbox.of(api, campaign, this.witness.kept.losses);
  }

  /** What the page does unasked: it checks the past and, for a player, the moves in their name, and cuts. */
  async #watch() {
    const { campaign, outbox, fights } = this;
    const { events, consistency } = this.#news;
    await this.witness.see(campaign.receipt, consistency);
    this.#failedChecks = this.witness.behind ? this.#failedChecks + 1 : 0;
    try {
      if (outbox && this.cuts && !this.witness.behind) {
        outbox.goOnFrom(this.witness.kept.losses);
        await outbox.review(readReceipt(campaign.receipt), this.mine, events);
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
    const asking = `${this.witness.kept.losses.length} ${size}`;
    if (this.picked[`cut ${number}`] === asking) return;
    // It names its throw in place of `expect`, which a mere narration would overtake.
    const [path, body] = [`fights/${number}/cut`, { cut: outbox.cutFor(number, waiting.throw), throw: waiting.throw }];
    const signed = await this.signer.sign(path, body, size);
    const { receipt } = await outbox.sending(path, body, () => this.api.write(path, body, null, signed));
    this.picked[`cut ${number}`] = asking;
    this.witness.see(receipt);
    this.refresh();
  }

  /** The reader accepts, on this device alone, the past that the server now shows. */
  acceptLoss() {
    this.witness.startAnew(this.campaign.size);
    this.#outbox?.goOnFrom(this.witness.kept.losses);
    this.#readings.clear();
    this.draw();
    return this.refresh();
  }

  /**
   * `expect` is the size at which the reader saw what they are acting on. Without it, a player's write that another
   * command overtook is sent again, if the characters that it names and the open fights are as they were.
   */
  async write(path, body = {}, expect) {
    if (expect !== undefined || this.moderates) return this.#send(path, body, expect ?? this.campaign.size);
    const named = [path.split("/")[1], body.target];
    const subject = () => JSON.stringify([this.campaign.open_fights, named.map((who) => this.sheet(who))]);
    const seen = subject();
    return this.#insist(path, body, this.campaign.size, () => subject() === seen && this.campaign.size);
  }

  /** After a stale refusal, `renew` gives the size at which to send it again, or nothing. */
  async #insist(path, body, expect, renew) {
    for (let tries = 0; ; tries++) {
      try {
        return await this.#send(path, body, expect);
      } catch (refusal) {
        // Only the signed receipt was too old. The signer takes a newer one if nothing else has changed.
        if (refusal.code === "stale_checkpoint" && tries < RESENDS) continue;
        const next = refusal.code === "stale" && tries < RESENDS && (await renew());
        if (!(next > expect)) throw refusal;
        expect = next;
      }
    }
  }

  async #send(path, body, expect) {
    // Once the feed has shown the last write's result, a click is a new decision, even before that write's reply.
    let { size } = this.campaign;
    if (this.#writingAt === size) throw new Refusal(409, { code: "busy" });
    this.#writingAt = size;
    try {
      if (this.signer.wantsKey) {
        const enrolled = await this.enrol();
        if (enrolled?.logged.n === expect + 1 && !path.startsWith("fights/")) expect = readReceipt(enrolled.receipt).size;
        this.#writingAt = size = this.campaign.size;
      }
      const [signed, key] = [await this.signer.sign(path, body, expect), this.signer.held?.key];
      const send = () => this.api.write(path, body, body instanceof FormData ? null : expect, signed);
      // A roll, or what a moderator sends, can be secret, and the outbox is saved as evidence for others.
      let sending = this.#outbox?.sending(path, this.moderates || body.secret ? {} : body, send, signed && key) ?? send();
      if (path === `members/${this.you.id}/reissue`) sending = this.#adoptToken(sending);
      const reply = await sending;
      if (reply.receipt) this.witness.see(reply.receipt);
      return reply;
    } finally {
      await this.refresh();
      if (this.#writingAt === size) this.#writingAt = null;
    }
  }

  /** Gives the reply, if this browser can sign. It returns only once the page knows the seat's key. */
  async enrol() {
    const enrolment = await this.signer.enrolment();
    if (!enrolment) return null;
    const reply = await this.api.write(...enrolment).catch((refusal) => {
      // Another tab, or another device, was first.
      if (refusal.status !== 409) throw refusal;
    });
    await this.refresh();
    if (!this.signer.held) throw this.trouble ?? new Refusal(409, { code: "stale" });
    return reply;
  }

  /** The key in use signs for the next, if this browser holds it. */
  async replaceKey() {
    const enrolment = await this.signer.enrolment();
    return enrolment && this.write(...enrolment);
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

  /** A move in a fight, as it stood when its button was drawn. If overtaken, it is sent again to the same question. */
  act(fight, action, body = {}) {
    const current = () => this.fights.find(({ number }) => number === fight.number);
    return this.#insist(`fights/${fight.number}/${action}`, body, fight.size, async () => {
      // The other player's move may be waiting for its cut or its witnesses, after which the turn goes on.
      for (let looks = 0; looks < LOOKS_FOR_A_CUT && ["cut", "witness"].includes(current()?.waiting?.for); looks++)
        await pause(BETWEEN_LOOKS).then(() => this.refresh());
      const now = current();
      if (!now) return null;
      const since = (await this.api.all(`fights/${fight.number}/events`, fight.size)).filter(({ n }) => n <= now.size);
      return isSameQuestion(this.game, fight, now, since, action, body) && now.size;
    });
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
    if (reading.version !== version && !reading.pending && !(this.holdsReadings && reading.data)) {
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
