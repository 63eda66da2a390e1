// Dialogs stand outside the page that live updates redraw.

import { h } from "./dom.js";
import { form } from "./form.js";
import { t } from "./language.js";
import { notify } from "./notices.js";
import { button } from "./parts.js";

let opened = 0;

/** `content` is given the function that closes it. */
export function openDialog(title, content, { wide = false } = {}) {
  const id = `dialog-${++opened}`;
  const dialog = h("dialog", { class: wide && "wide", "aria-labelledby": id, onclose: () => dialog.remove() });
  const close = () => dialog.close();
  dialog.append(
    h("div.dialog-head", h("h2", { id }, title), button("×", close, { class: "quiet", "aria-label": t("Close") })),
    h("div.dialog-body", content(close)),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input:not([readonly]), select, textarea:not([readonly])")?.focus();
  return dialog;
}

/** A form that closes once the server has taken it. `done` is what to say then, or to do with the reply. */
export function ask(title, fields, { submit, send, done = t("Done."), wide, ...options }) {
  const content = (close) =>
    form(`ask-${opened}`, fields, {
      submit,
      ...options,
      others: button(t("Cancel"), close),
      send: async (...values) => {
        const reply = await send(...values);
        close();
        if (typeof done === "function") done(reply);
        else notify(done, "good");
      },
    });
  return openDialog(title, content, { wide });
}
