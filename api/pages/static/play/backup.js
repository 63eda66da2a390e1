// Tells a moderator when the server last backed up.

import { h } from "../kit/dom.js";
import { realTime, t } from "../kit/language.js";
import { note } from "../kit/parts.js";

const ASKED_EVERY = 10 * 60_000;

export function lastBackup(session) {
  const last = session.moderates && session.read("backup", { version: Math.floor(Date.now() / ASKED_EVERY) }).data;
  if (!last || !(last.automatic || last.taken)) return null;
  const when = last.taken ? t("Last backup: {time}", { time: realTime(last.taken) }) : t("No backup yet");
  return last.failing
    ? note("warn", h("p", t("The server's backups are failing. Its host can see why with “reckon doctor”.")), h("p", when))
    : h("p.hint", when);
}
