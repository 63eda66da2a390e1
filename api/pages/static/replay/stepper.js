// Stepping and scrubbing through a fight. The address names the step, so every event has its own link.

import { openDispute } from "../campaign/disputes.js";
import { copyButton } from "../kit/clipboard.js";
import { h } from "../kit/dom.js";
import { number, t } from "../kit/language.js";
import { button, card, note } from "../kit/parts.js";
import { site } from "../link/address.js";
import { rewindButton } from "../play/rewinding.js";
import { replayAddress, stepBody, stepLine } from "../play/steps.js";
import { chart } from "./chart.js";

/** Steps listed on each side of the present one; a fight can have a hundred thousand. */
const WINDOW = 150;
const PACE = 1_400;
const KEYS = { ArrowLeft: -1, ArrowRight: 1 };

export class Stepper {
  n = null;
  everything = false;
  #shown = [];
  #index = 0;
  #playing = null;
  #arrived = false;
  #opened = false;

  constructor(session) {
    this.session = session;
    this.#readAddress();
    addEventListener("hashchange", () => {
      this.#readAddress();
      session.draw();
    });
    addEventListener("keydown", (event) => {
      if (
        !KEYS[event.key] ||
        event.altKey ||
        event.metaKey ||
        event.target.closest("input, select, textarea, dialog, .scroller")
      )
        return;
      this.#go(this.#index + KEYS[event.key]);
    });
  }

  #readAddress() {
    this.n = Number(location.hash.match(/^#e(\d+)$/)?.[1]) || null;
    this.#arrived = this.n !== null;
  }

  #go(index) {
    this.n = this.#shown[Math.max(0, Math.min(index, this.#shown.length - 1))]?.n;
    if (index >= this.#shown.length - 1) this.#stop();
    clearTimeout(this.addressing);
    // Browsers refuse more than a few changes of address a second.
    this.addressing = setTimeout(() => history.replaceState(null, "", `#e${this.n}`), 150);
    this.session.draw();
  }

  #stop() {
    clearInterval(this.#playing);
    this.#playing = null;
  }

  #toggle() {
    if (this.#playing) this.#stop();
    else this.#playing = setInterval(() => this.#go(this.#index + 1), PACE);
    this.#go(this.#playing && this.#index === this.#shown.length - 1 ? 0 : this.#index);
  }

  draw(fight, steps) {
    const { session } = this;
    const shown = (this.#shown = steps.filter((step) => this.everything || !step.bookkeeping || step.n === this.n));
    const found = shown.findIndex(({ n }) => n === this.n);
    const index = (this.#index = Math.max(found, 0));
    const step = shown[index];
    const move = (sign, label, to) => button(sign, () => this.#go(to), { "aria-label": label, title: label });
    const small = { class: "small" };
    const onclick = (at) => (event) => !event.target.closest("a") && this.#go(at);
    const from = Math.max(index - WINDOW, 0);
    queueMicrotask(() => this.#settle());
    return h(
      "div.replay",
      card(
        "stage",
        t("Step {step} of {steps}", { step: number(index + 1), steps: number(shown.length) }),
        [
          move("⇤", t("First step"), 0),
          move("←", t("Step back"), index - 1),
          button(this.#playing ? t("Pause") : t("Play"), () => this.#toggle(), { class: "primary" }),
          move("→", t("Step on"), index + 1),
          move("⇥", t("Last step"), shown.length - 1),
        ],
        this.n && found < 0 && note("warn", t("Event {n} is not part of this fight.", this)),
        chart(
          steps,
          shown,
          index,
          h("input.scrubber", {
            type: "range",
            min: 0,
            max: shown.length - 1,
            "aria-label": t("Scrub through the fight"),
            "aria-valuetext": step.text,
            oninput: ({ target }) => this.#go(Number(target.value)),
          }),
          [
            h("div.present", { class: step.tone, role: "status" }, stepBody(step)),
            h(
              "div.actions",
              copyButton(
                t("Copy the link to event {n}", step),
                site() + replayAddress(session, fight.number, step.n),
                small,
              ),
              session.mayWrite && button(t("Dispute this event"), () => openDispute(session, fight.number, step.n), small),
              session.moderates && rewindButton(session, fight, { n: step.n, ...small }),
            ),
          ],
        ),
      ),
      card(
        "script",
        t("Every step"),
        h(
          "label.tick",
          h("input", { type: "checkbox", onchange: ({ target }) => this.#showEverything(target.checked) }),
          t("With the bookkeeping"),
        ),
        h(
          "ol.steps",
          { tabindex: 0, "aria-label": t("Every step") },
          shown
            .slice(from, index + WINDOW)
            .map((one, at) =>
              stepLine(session, one, { "aria-current": one === step && "step", onclick: onclick(from + at) }),
            ),
        ),
      ),
    );
  }

  #showEverything(everything) {
    this.everything = everything;
    this.session.draw();
  }

  /** What attributes cannot do, once the page is drawn. It scrolls only when the step is another. */
  #settle() {
    const [scrubber, line] = [document.querySelector(".scrubber"), document.querySelector(".script [aria-current]")];
    if (!line) return;
    scrubber.value = this.#index;
    if (this.settled !== line)
      line.parentNode.scrollTop = line.offsetTop - (line.parentNode.clientHeight - line.clientHeight) / 2;
    this.settled = line;
    // A link to an event still opens at the reader's own move, if they have one.
    if (this.#arrived && (this.#opened || !document.querySelector(".prompt.mine")))
      document.querySelector(".stage").scrollIntoView({ block: "start" });
    [this.#arrived, this.#opened] = [false, true];
  }
}
