// "Why did my character die?", answered on one screen.

import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { language, t } from "../kit/language.js";
import { deed, named } from "../kit/parts.js";
import { replayAddress, stepList } from "../play/steps.js";

export function fateButton(session, sheet) {
  const question =
    sheet.status === "dead"
      ? t("Why did {name} die?", sheet)
      : sheet.bitten
        ? t("Why is {name} infected?", sheet)
        : sheet.status === "down" && t("Why is {name} down?", sheet);
  const answer = async () => {
    const fate = await session.api.get(`characters/${sheet.id}/fate?lang=${language}`);
    const onclick = (close) => (event) => event.target.closest("a") && close();
    const fight = fate.items.findLast((step) => step.fight)?.fight;
    const replay = fight && replayAddress(session, fight);
    openDialog(
      named(fate.question),
      (close) => [
        h("p.lead", named(fate.summary)),
        replay &&
          replay !== location.pathname &&
          h("div.actions", h("a.button", { href: replay }, t("Check fight {number}", { number: fight }))),
        h("div.fate", { onclick: onclick(close) }, stepList(session, fate.items)),
      ],
      { wide: true },
    );
  };
  return question && deed(named(question), answer, { class: "strong", key: `fate ${sheet.id}` });
}
