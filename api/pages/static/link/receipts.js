// Reading a receipt, and checking that one tree grew out of another (RFC 9162, section 2.1.4.2).

import { hex } from "./api.js";
import { sha256 } from "./sha256.js";

const utf8 = (text) => new TextEncoder().encode(text);
export const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

export function readReceipt(text) {
  const [, size, seal] = String(text).match(/^RECKON1\.[0-9a-f]{8}\.(\d+)\.([A-Z2-7]{154})$/) ?? [];
  if (!seal) return null;
  const bits = [...seal].map((sign) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(sign).toString(2).padStart(5, "0"));
  const bytes = Uint8Array.from(bits.join("").match(/.{8}/g), (byte) => parseInt(byte, 2));
  return { text, size: Number(size), root: bytes.slice(0, 32), signature: bytes.slice(32) };
}

export async function grewFrom(older, newer, proof) {
  if (older.size === newer.size) return hex(older.root) === hex(newer.root);
  const half = (n) => Math.floor(n / 2);
  const [first, ...path] = Number.isInteger(Math.log2(older.size)) ? [older.root, ...proof] : proof;
  if (!first || proof.some((node) => node.length !== 32)) return false;
  let [old, now, before, after] = [older.size - 1, newer.size - 1, first, first];
  while (old % 2) [old, now] = [half(old), half(now)];
  for (const node of path) {
    if (now === 0) return false;
    if (old % 2 || old === now) {
      [before, after] = [await sha256([1], node, before), await sha256([1], node, after)];
      while (old && old % 2 === 0) [old, now] = [half(old), half(now)];
    } else {
      after = await sha256([1], after, node);
    }
    [old, now] = [half(old), half(now)];
  }
  return now === 0 && hex(before) === hex(older.root) && hex(after) === hex(newer.root);
}

/** Whether the campaign's own key signed it; null in a browser that cannot check Ed25519. */
export async function isSigned(receipt, campaign, key) {
  if (!hex(await sha256(utf8("reckon/v1/campaign"), [0, 0, 0, 0, key.length], key)).startsWith(campaign)) return false;
  const checker = await crypto.subtle?.importKey("raw", key, "Ed25519", false, ["verify"]).catch(() => null);
  const note = `reckon/${campaign}\n${receipt.size}\n${btoa(String.fromCharCode(...receipt.root))}\n`;
  return checker ? crypto.subtle.verify("Ed25519", checker, receipt.signature, utf8(note)) : null;
}
