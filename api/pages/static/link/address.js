// The address that links for other people begin with, and who can open it.

import { Api } from "./api.js";

const THIS_COMPUTER = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/;
const THIS_NETWORK =
  /^((10\.\d+|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|\[f[cde]\w\w:.*|[^.[]+|.*\.(local|lan|internal|home\.arpa|fritz\.box))$/;

/** `computer`, `network` or `world`. */
export function reachOf(link) {
  const { hostname } = new URL(link);
  return THIS_COMPUTER.test(hostname) ? "computer" : THIS_NETWORK.test(hostname) ? "network" : "world";
}

let told;

/** A page's own address is best, since a server behind a proxy may not know its own. But a host browses locally. */
export const site = () => told ?? location.origin;

if (reachOf(location.origin) !== "world")
  new Api("server").get("").then(
    ({ address }) => (told = URL.canParse(address) ? address : null),
    () => {},
  );
