// The campaign's RFC 6962 tree, grown one event at a time from the roots of its perfect subtrees.

import { fromHex } from "./receipts.js";
import { sha256 } from "./sha256.js";

export class Tree {
  constructor(size, roots) {
    Object.assign(this, { size, roots });
  }

  /** Events come as their canonical bytes, which JSON.stringify gives back. */
  async add(event) {
    let node = event.withheld
      ? fromHex(event.withheld)
      : await sha256([0], new TextEncoder().encode(JSON.stringify(event)));
    for (let carries = this.size++; carries % 2; carries = (carries - 1) / 2)
      node = await sha256([1], this.roots.pop() ?? [], node);
    this.roots.push(node);
  }

  async root() {
    let root = this.roots.at(-1) ?? [];
    for (const left of this.roots.slice(0, -1).reverse()) root = await sha256([1], left, root);
    return root;
  }
}
