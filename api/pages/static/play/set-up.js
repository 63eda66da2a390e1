// Setting up a fight, with its odds beside it as the numbers change.

import { gameOf } from "../games/index.js";
import { ask } from "../kit/dialog.js";
import { h, show } from "../kit/dom.js";
import { several, text } from "../kit/fields.js";
import { percent, t } from "../kit/language.js";
import { explain } from "../kit/notices.js";
import { button, note } from "../kit/parts.js";
import { valuesOf } from "../kit/values.js";
import { forecast } from "./odds.js";
import { isLiving } from "./party.js";
import { resume } from "./resuming.js";

const SETTLE = 200;
const CHANCES = [95, 80, 50];

export const freeCharacters = (session) =>
  session.characters.filter((sheet) => isLiving(sheet) && !sheet.fight).map(({ id, name }) => [id, name]);

const nameField = ({ campaign }, hint) =>
  campaign.version > 1 && text("name", t("The fight's name, if you like"), { maxlength: 100, hint });

/** `draft` makes it the dialog for a drafted encounter: its words, more fields, drafts to choose from, and `send`. */
export function setUpFight(session, draft = {}) {
  const [game, free] = [gameOf(session), freeCharacters(session)];
  const players = free.map(([id]) => id).filter((id) => !session.sheet(id).npc && session.sheet(id).status === "able");
  const together = players.filter((id) => session.sheet(id).group === session.sheet(players[0]).group);
  // A draft keeps those whom it names, even while they are in another fight.
  const named = Object.values(draft.values ?? {}).filter(Array.isArray).flat();
  const away = session.characters.filter(({ id }) => named.includes(id) && !free.some(([one]) => one === id));
  const offered = [...free, ...away.map(({ id, name }) => [id, name]), ...(draft.npcs ?? [])];
  const panel = h("div.odds", { role: "group", "aria-label": t("The odds") });
  const odds = new Odds(session, panel, game.FOES);
  const fields = h(
    "div.halves",
    h(
      "div.column",
      draft.before,
      several("party", t("Party"), offered, { value: together }),
      game.setUpFields(draft.view ?? session, offered),
      nameField(session, draft.send && t("Everyone sees it once the fight starts.")),
      draft.after,
    ),
    panel,
  );
  const dialog = ask(draft.title ?? t("Set up a fight"), fields, {
    submit: draft.submit ?? t("Start the fight"),
    wide: true,
    send: draft.send ?? ((values) => session.write("fights", values)),
    done: () => document.querySelector(".prompt")?.focus(),
    onchange: (element) => odds.follow(element),
  });
  const element = dialog.querySelector("form");
  if (draft.values) resume(element, draft.values);
  element.addEventListener("review", () => odds.follow(element));
  odds.follow(element);
}

const settled = (asking) =>
  asking.then(
    (data) => ({ data }),
    (error) => ({ error }),
  );

class Odds {
  #asked = null;
  #timer;
  #turn = Promise.resolve();
  #known = new Map();
  #most = 40;

  constructor(session, panel, foes) {
    Object.assign(this, { session, panel, foes });
  }

  get #count() {
    return this.form.querySelector(`[name="${this.foes}.0.count"]:not(:disabled)`);
  }

  /** All that the odds depend on. */
  #question(setUp) {
    const { campaign, library, infections } = this.session;
    const sheets = [...(setUp.party ?? []), ...(setUp.opponents ?? [])].map((who) => this.session.sheet(who));
    const bitten = infections.map(({ character }) => character);
    return JSON.stringify([setUp, sheets, bitten, library, campaign.settings, campaign.version]);
  }

  /** Waits until the numbers stand still, and never shows an answer to an earlier question as the present one. */
  follow(form) {
    this.form = form;
    const setUp = { ...valuesOf(form), name: undefined };
    const asked = this.#question(setUp);
    if (asked === this.#asked) return;
    this.#asked = asked;
    clearTimeout(this.#timer);
    const { party = [], opponents } = setUp;
    const lacksSide = !party.length || opponents?.length === 0 || opponents?.some((who) => party.includes(who));
    if (lacksSide || form.querySelector("input:invalid:not([name=''])")) return this.#draw({ incomplete: true });
    this.#draw(this.#known.get(asked));
    if (this.#known.has(asked)) return;
    // A forecast is heavy work for the server, so one waits for another, and is dropped if it is out of date by then.
    this.#timer = setTimeout(() => (this.#turn = this.#turn.then(() => this.#ask(asked, setUp))), SETTLE);
  }

  async #ask(asked, setUp) {
    if (asked !== this.#asked || !this.form.isConnected) return;
    const answer = await settled(this.session.api.ask("forecast", setUp));
    if (answer.data) this.#known.set(asked, answer);
    if (asked === this.#asked) this.#draw(answer);
  }

  #resize(count) {
    this.#count.value = count;
    this.follow(this.form);
  }

  async #search(chance) {
    const asked = this.#asked;
    this.#draw();
    const answer = await settled(this.session.api.ask("forecast/size", { ...valuesOf(this.form), chance }));
    if (asked !== this.#asked) return;
    if (answer.error) return this.#draw(answer);
    this.#count.value = Math.max(answer.data.count, 1);
    this.#asked = this.#question(valuesOf(this.form));
    const words = { chance: percent(chance / 100) };
    const remark =
      answer.data.count === 0
        ? t("No number is small enough for a win of {chance}. These are the odds against one.", words)
        : answer.data.at_limit && t("A fight can hold no more, and the odds are still {chance} or better.", words);
    this.#draw({ data: answer.data.forecast, remark });
  }

  #draw({ data, error, incomplete, remark } = {}) {
    const count = Number(this.#count?.value);
    this.last = data ?? this.last;
    this.#most = Math.max(this.#most, count || 0);
    const slide = ({ target }) => this.#resize(target.value);
    show(
      this.panel,
      h("h3", t("The odds")),
      this.#count && [
        h(
          "label.slider",
          h("span.label", t("How many"), " · ", h("b", count)),
          h("input", { type: "range", min: 1, max: this.#most, oninput: slide }),
        ),
        h(
          "div.actions",
          h("span.muted", t("As many as give a win of")),
          CHANCES.map((chance) => button(percent(chance / 100), () => this.#search(chance), { class: "small" })),
        ),
      ],
      incomplete
        ? h("p.muted", t("Fill in both sides, with nobody on both, to see the odds."))
        : h(
            "div.answer",
            { class: !data && !error && "pending", "aria-live": "polite" },
            remark && note("warn", remark),
            error
              ? note("warn", error.status < 500 ? error.message : explain(error))
              : this.last && forecast(this.last),
            !data && !error && h("p.loading", t("Playing it through…")),
          ),
    );
    if (this.#count) this.panel.querySelector("[type=range]").value = count;
  }
}
