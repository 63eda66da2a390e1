// The witnesses' keys that this browser's reader trusts, for each campaign. Only the reader adds one.

import { amend, recall } from "../kit/storage.js";

export const trustedKeys = (campaign) => recall(`trusted/${campaign}`, []);

export const setTrust = (campaign, key, trusted) =>
  amend(`trusted/${campaign}`, [], (keys) =>
    keys.splice(0, Infinity, ...keys.filter((one) => one !== key), ...(trusted ? [key] : [])),
  );

/** Whether pasted text has all of a fingerprint's words in order, whatever stands around and between them. */
export const holdsWords = (text, words) => ` ${text.toLowerCase().replace(/[^a-z]+/g, " ")} `.includes(` ${words} `);
