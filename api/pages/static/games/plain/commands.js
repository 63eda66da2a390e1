// A game's moves and its own commands as buttons, with a dialog for those that have fields.

import { ask } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { button } from "../../kit/parts.js";
import { moveButton } from "../moves.js";
import { inWriting, nameIn, spaced } from "../words.js";
import { fieldsFor, without } from "./fields.js";

const pairs = (people) => people.map(({ id, name }) => [id, name]);

/** `who` is the one that it is given for, if that is known. */
function mayGive(session, { giver }, who) {
  if (!session.mayWrite) return false;
  if (giver === "actor") return who ? session.actsFor(who) : session.moderates || session.mine.length > 0;
  return giver === "member" || session.you.role === giver;
}

/** `known` fills parts of its path. `send` is given the path and the body. */
function commandButton(name, command, known, characters, send) {
  const fields = without(command.fields, ...Object.keys(known));
  const give = (values) => {
    const body = { ...values };
    const path = command.path.replace(/\{(\w+)\}/g, (_, part) => {
      delete body[part];
      return encodeURIComponent(known[part] ?? values[part]);
    });
    return send(path, body);
  };
  const about = () => command.about && h("p.muted", { lang: "en" }, command.about);
  const open = () => ask(spaced(name), [about(), fieldsFor(fields, { characters })], { submit: spaced(name), send: give });
  return button(spaced(name), open, { key: name });
}

export function decisions(session, fight, commands) {
  const offer = (move) => {
    const terms = Object.entries(move.body).filter(([name]) => name !== "who");
    const label = [
      move.who && nameIn(fight, move.who),
      spaced(move.action),
      ...terms.map(([, value]) => inWriting(nameIn(fight, value))),
    ];
    return moveButton(session, fight, move, label.filter(Boolean).join(" · "), { kind: !move.who && "primary" });
  };
  const mine = (move) => mayGive(session, commands[move.action] ?? { giver: "moderator" }, move.who);
  return h("div.moves", fight.moves.filter((move) => !move.refused && mine(move)).map(offer));
}

/** The actions that the list of moves does not cover: they are not in it, or take more than who acts. */
export function actionButtons(session, fight, commands) {
  const covered = (name, { fields }) => !without(fields, "who").length && fight.moves.some(({ action }) => action === name);
  const buttons = Object.entries(commands)
    .filter(([name, one]) => one.path.includes("{fight}") && mayGive(session, one) && !covered(name, one))
    .filter(([, one]) => one.aside || fight.moves.length > 0)
    .map(([name, one]) =>
      commandButton(name, one, { fight: fight.number }, pairs(fight.combatants), (_, body) => {
        const now = session.fights.find(({ number }) => number === fight.number) ?? fight;
        return session.act(now, name, body);
      }),
    );
  return buttons.length > 0 && h("div.actions", buttons);
}

/** The commands between fights: those for the character `who` or, with nobody, those for the campaign. */
export const commandButtons = (session, commands, who) =>
  Object.entries(commands)
    .filter(([, { path }]) => !path.includes("{fight}") && path.includes("{character}") === Boolean(who))
    .filter(([, one]) => mayGive(session, one, who))
    .map(([name, one]) =>
      commandButton(name, one, who ? { character: who } : {}, pairs(session.characters), (path, body) =>
        session.write(path, body),
      ),
    );
