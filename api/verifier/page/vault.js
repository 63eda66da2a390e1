// A witness's key and memory, in one IndexedDB store, so that they are written and lost together.
// Under [campaign] is its seat, with the key. Under [campaign, name] is each page of its memory.
// Under ["served", a campaign's first id] is the one id that it is served under. That outlives a forgotten seat.

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Resolves to what `work` gives, once all that it wrote is on the disk. */
async function inVault(mode, work) {
  const opening = indexedDB.open("reckon-witness", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("kept");
  const database = await outcome(opening);
  const transaction = database.transaction("kept", mode, { durability: "strict" });
  database.close();
  const durable = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = (async () => work(transaction.objectStore("kept")))();
  working.catch(() => transaction.error || transaction.abort());
  return (await Promise.all([working, durable]))[0];
}

const vault = {
  read: (...key) => inVault("readonly", (kept) => outcome(kept.get(key))),

  seats: () =>
    inVault("readonly", async (kept) => {
      const keys = (await outcome(kept.getAllKeys())).filter((key) => key.length === 1);
      return Promise.all(keys.map((key) => outcome(kept.get(key))));
    }),

  /** `change` is given the stored seat, and gives the new one. If it gives nothing, nothing at all is written. */
  amend: (campaign, change, pages = {}) =>
    inVault("readwrite", async (kept) => {
      const seat = change(await outcome(kept.get([campaign])));
      if (!seat) return null;
      for (const [name, page] of Object.entries(pages)) kept.put(page, [campaign, name]);
      kept.put(seat, [campaign]);
      return seat;
    }),

  /** `ids` are a campaign's, from its first. Only the followed one may be served, or a successor, which replaces it. */
  follow: (ids) =>
    inVault("readwrite", async (kept) => {
      const followed = await outcome(kept.get(["served", ids[0]]));
      if (followed && !ids.includes(followed)) return false;
      if (followed !== ids.at(-1)) kept.put(ids.at(-1), ["served", ids[0]]);
      return true;
    }),

  forget: (campaign) => inVault("readwrite", (kept) => kept.delete(IDBKeyRange.bound([campaign], [campaign, []]))),
};

const toHex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** A request in a seat's name. It follows no redirect, so it goes only where the link says. */
const callAs = ({ origin, campaign, token }, path, { body, signal = AbortSignal.timeout(30_000) } = {}, send = fetch) =>
  send(`${origin}/api/v1/campaigns/${campaign}${path && `/${path}`}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, ...(body && { "Content-Type": "application/json" }) },
    body: body && JSON.stringify(body),
    credentials: "omit",
    redirect: "error",
    signal,
  });
