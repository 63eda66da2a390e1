// The witness's loop: look, store, send, and wait for news. It runs in the worker, whose timers a hidden tab does not slow.

const [POLL, QUIET, NEXT_STREAM] = [1_000, 20_000, 5_000];
const SIGNED_KEPT = 200;

/** Follows the campaign's feed. `rest()` resolves when there may be news, and polls while there is no feed. */
function newsOf(call, signal) {
  let [live, stirred, wake] = [false, false, () => {}];
  const stir = () => {
    stirred = true;
    wake();
  };
  const listen = async () => {
    const response = await call("feed", { signal });
    if (!response.ok) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    live = true;
    for (let part = await reader.read(); !part.done; part = await reader.read()) if (part.value !== ": beat\n\n") stir();
  };
  (async () => {
    while (!signal.aborted) {
      await listen().catch(() => {});
      live = false;
      stir();
      await new Promise((resume) => setTimeout(resume, NEXT_STREAM));
    }
  })();
  return async (soon) => {
    let timer;
    if (!stirred)
      await new Promise((resume) => {
        [wake, timer] = [resume, setTimeout(resume, live && !soon ? QUIET : POLL)];
      });
    clearTimeout(timer);
    stirred = false;
  };
}

function withSigned(signed, requests) {
  const same = (one, other) => one.path === other.path && one.throw === other.throw && one.size === other.size;
  const entries = requests.map(({ path, body }) => ({
    path,
    throw: body.throw,
    size: path.endsWith("/cosign") ? body.cosignature.size : undefined,
    at: Math.floor(Date.now() / 1000),
  }));
  return [...entries.filter((one) => !signed.some((other) => same(one, other))), ...signed].slice(0, SIGNED_KEPT);
}

/** Tells the page of each turn, and resolves to why it has stopped. `python` is tab.py, and `send` the real fetch. */
export async function serve({ campaign, python, send, check, fromHex, tell }) {
  let seat = await vault.read(campaign);
  if (!seat) return "lost";
  let [status, enrolled] = [200, false];
  const call = (path, options) => callAs(seat, path, options, send);
  const tab = {
    async get(path) {
      status = 0;
      const response = await call(path);
      const text = await response.text();
      status = response.status;
      if (!response.ok) throw new Error(text);
      return text;
    },
    recall: (name) => vault.read(campaign, name),
    sign: async (message) => toHex(await crypto.subtle.sign("Ed25519", seat.privateKey, fromHex(message))),
    check,
  };
  const failed = (error) => ({
    trouble: [401, 403].includes(status) ? "revoked" : status === 200 ? "unusable" : "away",
    detail: status === 200 ? String(error.message).trim().split("\n").pop() : "",
  });
  const show = (state, detail) => tell({ state, detail, words: python.words(seat.key) });
  if (seat.alarm) {
    show("alarm");
    return "alarm";
  }
  show("starting");
  const stream = new AbortController();
  const rest = newsOf(call, stream.signal);
  try {
    for (;;) {
      const turn = await python.turn(tab, campaign, seat.member, seat.key, seat.secret).then(JSON.parse, failed);
      if (["revoked", "newer"].includes(turn.trouble)) return turn.trouble;
      if (turn.trouble) {
        show(turn.trouble, turn.detail);
        await rest(true);
        continue;
      }
      // A host could otherwise continue the campaign on several servers, and keep the best.
      if (turn.ids && !(await vault.follow(turn.ids))) return "other_line";
      // Two witnesses with one link would otherwise replace each other's key for ever.
      const isEnrolment = ({ path }) => path === "witnesses";
      const replaced = enrolled && turn.send.some(isEnrolment);
      const owed = turn.send.filter((request) => !(replaced && isEnrolment(request)));
      // The lock is not relied on. If the memory was wiped or written by another tab since it was read, nothing is sent.
      const next = (kept) =>
        kept?.key === seat.key &&
        kept.turns === seat.turns && { ...kept, turns: kept.turns + 1, size: turn.size, alarm: turn.alarm, signed: withSigned(kept.signed, owed) };
      const stored = await vault.amend(campaign, next, turn.store);
      if (!stored) return (await vault.read(campaign))?.key === seat.key ? "elsewhere" : "lost";
      seat = stored;
      if (turn.alarm) return "alarm";
      let refused = false;
      for (const request of owed) {
        const response = await call(request.path, request).catch(() => null);
        refused ||= !response?.ok;
        enrolled ||= isEnrolment(request) && Boolean(response?.ok);
      }
      enrolled ||= !turn.more && !turn.send.some(isEnrolment);
      show(replaced ? "replaced" : turn.more || !enrolled ? "starting" : "watching");
      if (!turn.more) await rest(refused);
    }
  } finally {
    stream.abort();
  }
}
