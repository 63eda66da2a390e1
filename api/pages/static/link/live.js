// Follows a campaign's feed, and polls where there is none to be had.

import { pause } from "./api.js";

const POLL = 2_500;
const POLLS_BEFORE_NEXT_TRY = 12;
// A stream can go quiet without ending, behind a proxy or after a phone has slept.
const DOUBT = 20_000;

/** EventSource cannot send a token but in the address, so the stream is read with fetch. */
export async function follow(session) {
  let stream = new AbortController();
  // A stream holds one of the server's threads and of the browser's six connections, so a hidden tab polls.
  document.addEventListener("visibilitychange", () => (document.hidden ? stream.abort() : session.refresh()));
  const isOver = () => [401, 403, 404].includes(session.trouble?.status);
  setInterval(() => session.live && !isOver() && session.refresh(), DOUBT);
  const delivers = () => session.webhooks.some(({ state, behind }) => state === "ok" && behind > 0);
  const isDue = () => session.awaitsDice || session.witness.behind || delivers();
  setInterval(() => session.live && !isOver() && isDue() && session.refresh(), POLL);
  for (;;) {
    while (isOver()) await pause(POLL);
    let refused = false;
    if (!document.hidden && session.campaign && !session.trouble) {
      stream = new AbortController();
      await listen(session, stream.signal).catch((refusal) => (refused = refusal.status > 0));
    }
    session.live = false;
    for (let polls = refused ? POLLS_BEFORE_NEXT_TRY : 1; polls > 0 && !isOver(); polls--) {
      await session.refresh();
      await pause(POLL);
    }
  }
}

async function listen(session, signal) {
  const response = await session.api.request(`feed?after=${session.campaign.size}`, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  session.live = true;
  session.draw();
  for (let part = await reader.read(), rest = ""; !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    if (lines.some((line) => line.startsWith("id:") && Number(line.slice(3)) > session.campaign.size))
      session.refresh();
  }
}
