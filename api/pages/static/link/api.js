// The public API, which is all that the pages know of the server.

import { language } from "../kit/language.js";

const PAUSES = [300, 1_000, 3_000];

export class Refusal extends Error {
  /** `status` is 0 where no answer came. */
  constructor(status, { code, message = "", fields }) {
    super(message);
    Object.assign(this, { status, code, fields });
  }

  /** The server may have done it all the same. */
  get uncertain() {
    return this.code === "unreachable" || this.status >= 500;
  }
}

export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const randomHex = (bytes) => hex(crypto.getRandomValues(new Uint8Array(bytes)));
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

export class Api {
  #unanswered = new Map();

  constructor(base, token) {
    Object.assign(this, { base: `/api/v1/${base}`, token });
  }

  async request(path, { headers, ...options } = {}) {
    // A header takes nothing else, and no token holds anything else.
    if (/[^ -~]/.test(this.token ?? "")) throw new Refusal(401, { code: "no_token" });
    const response = await fetch(path ? `${this.base}/${path}` : this.base, {
      headers: { "Reckon-Language": language, ...headers, ...(this.token && { Authorization: `Bearer ${this.token}` }) },
      signal: AbortSignal.timeout(60_000),
      ...options,
    }).catch(unreachable);
    if (response.ok) return response;
    const body = await response.json().catch(() => null);
    throw new Refusal(response.status, body?.error ?? { message: response.statusText });
  }

  async get(path) {
    return (await this.request(path)).json().catch(unreachable);
  }

  /** Every page of a list. */
  async all(path, after) {
    const items = [];
    do {
      const page = await this.get(
        `${path}${path.includes("?") ? "&" : "?"}limit=1000${after ? `&after=${after}` : ""}`,
      );
      items.push(...page.items);
      after = page.next;
    } while (after);
    return items;
  }

  /** A POST that records nothing, such as a forecast. */
  async ask(path, body, headers) {
    const json = !(body instanceof FormData);
    const options = { method: "POST", body: json ? JSON.stringify(body) : body };
    headers = { ...headers, ...(json && { "Content-Type": "application/json" }) };
    return (await this.request(path, { ...options, headers })).json().catch(unreachable);
  }

  /**
   * Until a write is answered, every try is the very same request under the same key, also after another click.
   * A page learns how a fight stands from its changes, so it asks for the smaller reply.
   */
  async write(path, body, expect, signed) {
    const same = JSON.stringify([
      path,
      body instanceof FormData ? [...body].map(([, part]) => [part.name, part.size]) : body,
    ]);
    const whole = expect || signed ? { ...body, ...(expect && { expect }), signed } : body;
    const sent = this.#unanswered.get(same) ?? { key: randomHex(16), body: whole };
    this.#unanswered.set(same, sent);
    for (let tries = 0; ; tries++) {
      try {
        const reply = await this.ask(path, sent.body, { "Idempotency-Key": sent.key, Prefer: "return=minimal" });
        this.#unanswered.delete(same);
        return reply;
      } catch (refusal) {
        if (!refusal.uncertain) this.#unanswered.delete(same);
        if (!refusal.uncertain || tries === PAUSES.length) throw refusal;
        await pause(PAUSES[tries]);
      }
    }
  }
}

function unreachable() {
  throw new Refusal(0, { code: "unreachable" });
}
