// Keeps a campaign's receipts, and checks each new one against the last in this browser.

import { amend, recall } from "../kit/storage.js";
import { fromHex, grewFrom, isSigned, readReceipt } from "./receipts.js";

// The latest receipt fixes all that came before it, so the older ones are kept only for convenience.
const KEPT = 100;
const blank = () => ({ receipts: [], evidence: [], alarm: null, losses: [] });

export class Witness {
  #queue = Promise.resolve();
  #unchecked = new Set();
  signed = null;
  /** The last check got no proof from the server. */
  behind = false;

  constructor(api, campaign) {
    Object.assign(this, { api, campaign, name: `receipts/${campaign}` });
  }

  get kept() {
    return { ...blank(), ...recall(this.name) };
  }

  /** The receipts to put to an audit. The `evidence` of a loss that the reader has accepted would fail every one. */
  get held() {
    return this.kept.receipts.slice(-1);
  }

  /**
   * One check at a time. A receipt that could not be checked is tried again with the next.
   * `offered` is a proof that came unasked. It is checked like any other.
   */
  see(receipt, offered) {
    return (this.#queue = this.#queue.then(async () => {
      for (const text of this.#unchecked.add(receipt)) {
        try {
          await this.#check(text, offered);
          this.#unchecked.delete(text);
        } catch {
          break;
        }
      }
      this.behind = this.#unchecked.size > 0;
    }));
  }

  async #check(text, offered) {
    const { receipts, alarm } = this.kept;
    // An earlier receipt that is shown again is checked again: the server may have gone back to it.
    if (alarm || receipts.at(-1) === text) return;
    const [shown, held] = [readReceipt(text), readReceipt(receipts.at(-1))];
    if (!shown) return this.#raise("unsigned", [text]);
    const [older, newer] = [held ?? shown, shown].sort((a, b) => a.size - b.size);
    const answer = offered?.old === older.size && offered.size === newer.size ? offered : await this.#proof(older, newer);
    if (!answer) return this.#raise("shorter", [held?.text, text]);
    this.signed = await isSigned(shown, this.campaign, fromHex(answer.key));
    if (this.signed === false) return this.#raise("unsigned", [text]);
    if (!(await grewFrom(older, newer, answer.proof.map(fromHex)))) return this.#raise("changed", [held?.text, text]);
    amend(this.name, blank(), (kept) => {
      const bySize = (a, b) => a.split(".")[2] - b.split(".")[2];
      kept.receipts = [...new Set([...kept.receipts, text])].sort(bySize).slice(-KEPT);
    });
  }

  /** Nothing, if the server has fewer events. */
  #proof(older, newer) {
    return this.api.get(`consistency?old=${older.size}&new=${newer.size}`).catch((refusal) => {
      if (refusal.status !== 422) throw refusal;
    });
  }

  #raise(kind, receipts) {
    amend(this.name, blank(), (kept) => (kept.alarm = { kind, receipts: receipts.filter(Boolean) }));
  }

  /** Goes on from the past of `size` events that the server now shows. The other's receipts are kept for good. */
  startAnew(size) {
    amend(this.name, blank(), (kept) => {
      if (!kept.alarm) return;
      // A receipt with no signature shows no other past, and must not wipe out those that have one.
      const lost = kept.alarm.kind === "unsigned" ? [] : kept.receipts.splice(0);
      kept.evidence = [...new Set([...kept.evidence, ...lost, ...kept.alarm.receipts])];
      if (lost.length) kept.losses = [...(kept.losses ?? []), size];
      kept.alarm = null;
    });
  }
}
