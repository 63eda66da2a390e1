// Copying and saving.

import { h } from "./dom.js";
import { t } from "./language.js";
import { button } from "./parts.js";

/** Whether it worked. A server reached over plain HTTP gets no `navigator.clipboard`. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = document.activeElement;
    const area = h("textarea.unseen", text);
    (focused?.closest("dialog") ?? document.body).append(area);
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    focused?.focus();
    return copied;
  }
}

export function copyButton(label, text, options) {
  const onclick = async ({ currentTarget }) => {
    currentTarget.textContent = (await copy(text)) ? t("Copied ✓") : t("Select the text and copy it");
    setTimeout(() => (currentTarget.textContent = label), 2_500);
  };
  return button(label, onclick, { "aria-live": "polite", ...options });
}

export const copyable = (label, text, rows = 3) =>
  h(
    "div.copyable",
    h(
      "label",
      h("span.label", label),
      h("textarea", { readonly: true, rows, onfocus: ({ target }) => target.select() }, text),
    ),
    copyButton(t("Copy"), text, { class: "primary" }),
  );

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
