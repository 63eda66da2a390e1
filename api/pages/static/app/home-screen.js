// The pages on a home screen. There they have no address bar and, on an iPhone, none of the browser's links.

import { t } from "../kit/language.js";
import { notify } from "../kit/notices.js";
import { button } from "../kit/parts.js";

async function paste() {
  const text = (await navigator.clipboard?.readText().catch(() => "")) ?? "";
  const link = text.split(/\s+/).find((word) => word.startsWith(`${location.origin}/c/`));
  if (link) location.assign(link);
  else notify(t("Copy your personal link first, then press this again."), "bad");
}

export const pasteLink = () =>
  matchMedia("(display-mode: standalone)").matches && button(t("Paste your link"), paste, { class: "primary" });
