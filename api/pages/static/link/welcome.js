// The one-time link that a server prints for its host.

import { explain, notify } from "../kit/notices.js";
import { Api } from "./api.js";

const KEPT = "reckon/host";

/** The host's token, if this tab has opened such a link. It is kept until the tab is closed, since the link is spent. */
export async function hostFromWelcome() {
  const [, code] = location.hash.match(/^#welcome=(\w*)/) ?? [];
  if (code === undefined) return inTab((storage) => storage.getItem(KEPT));
  history.replaceState(null, "", location.pathname);
  try {
    const { token } = await new Api("host").ask("welcome", { code });
    inTab((storage) => storage.setItem(KEPT, token));
    return token;
  } catch (refusal) {
    notify(refusal.status === 404 ? refusal.message : explain(refusal), "bad");
    return inTab((storage) => storage.getItem(KEPT));
  }
}

function inTab(use) {
  try {
    return use(sessionStorage) ?? undefined;
  } catch {
    return undefined;
  }
}
