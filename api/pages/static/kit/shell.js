// The frame of every page: the masthead, the language and the theme.

import { h, show } from "./dom.js";
import { reviewDialogs } from "./form.js";
import { chooseLanguage, language, LANGUAGES, t } from "./language.js";
import { keep, recall } from "./storage.js";
import { guardingTaps } from "./taps.js";

export function applyTheme() {
  document.documentElement.dataset.theme = recall("theme", "auto");
}

/** `redraw` is called when the language has changed. */
export function showPage({ title, redraw, beside }, ...content) {
  document.title = title ? `${title} · Dead Reckoning` : "Dead Reckoning";
  const skip = (event) => {
    event.preventDefault();
    document.querySelector("main").focus();
  };
  const page = document.getElementById("page");
  const parts = [
    h(
      "header.masthead",
      h("a.skip", { href: "#content", onclick: skip }, t("Skip to the content")),
      h(
        "a.brand",
        { href: "/" },
        h("img", { src: "/static/mark.svg", alt: "", width: 26, height: 26 }),
        "Dead Reckoning",
      ),
      h("div.beside", beside),
    ),
    h("main.page", { id: "content", key: "content", tabindex: -1, "data-refuge": true }, content),
    h(
      "footer.colophon",
      picker(t("Language"), LANGUAGES, language, (chosen) => chooseLanguage(chosen).then(redraw)),
      picker(t("Theme"), { auto: t("As the system"), light: t("Light"), dark: t("Dark") }, recall("theme"), (theme) => {
        keep("theme", theme);
        applyTheme();
      }),
      h("a", { href: "/api/v1/docs/" }, "API"),
    ),
  ];
  guardingTaps(page, () => show(page, parts));
  reviewDialogs();
}

/** A choice that takes effect at once. */
export function picker(label, options, chosen, choose) {
  return h(
    "label.picker",
    h("span", label),
    h(
      "select",
      { onchange: (event) => choose(event.target.value) },
      Object.entries(options).map(([value, text]) =>
        h("option", { value, key: value, selected: value === chosen }, text),
      ),
    ),
  );
}
