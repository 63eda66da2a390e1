// What a moderator can do to a fight: reinforce it, limit its waits, rewind it, end it.

import { waitField } from "../campaign/settings.js";
import { gameOf } from "../games/index.js";
import { latest } from "../games/moves.js";
import { ask } from "../kit/dialog.js";
import { reason, several } from "../kit/fields.js";
import { t } from "../kit/language.js";
import { button, deed } from "../kit/parts.js";
import { rewindButton } from "./rewinding.js";
import { freeCharacters } from "./set-up.js";
import { dropFields, serving, verdictWarning } from "./witnessing.js";

export function moderatorsTools(session, fight) {
  const game = gameOf(session);
  const write = (action) => {
    const send = session.writerOn(() => session.fights.find(({ number }) => number === fight.number)?.size);
    return (values) => send(`fights/${fight.number}/${action}`, values);
  };
  const offer = (title, action, fields, { bodyOf = (values) => values, ...options } = {}) => {
    const open = () => {
      const send = write(action);
      ask(title, options.edits ? fields : fields(), {
        submit: title,
        send: (values) => send(bodyOf(values)),
        ...options,
      });
    };
    return button(title, open, { key: action });
  };
  const arrivals = (values) =>
    game.FOES ? { ...values, [game.FOES]: values[game.FOES]?.filter(({ count }) => count > 0) } : values;
  const limit = () => waitField("seconds", latest(session, fight).wait_seconds, fight.version);
  const newcomers = () => {
    const free = freeCharacters(session).filter(([id]) => fight.combatants.some((one) => session.sheet(one.id)?.fight === fight.number && session.sheet(one.id).group === session.sheet(id).group));
    return [
      game.reinforceFields(session, fight, free),
      free.length > 0 && several("party", t("Joining the party"), free),
      reason(),
    ];
  };
  // A reveal outside the fight is no event of it, so the fight is read afresh.
  const warn = async ({ party = [], opponents = [] }) => {
    const joining = [...party, ...opponents];
    const asks = fight.settings.secret_bites && joining.length > 0;
    const exposed = (asks && (await session.api.get(`fights/${fight.number}`)).public_checks) || [];
    const warnings = joining
      .filter((id) => exposed.includes(id))
      .map((id) =>
        t("The secrets of {name} were revealed after they first joined. Everyone will see their bite checks in this fight.", {
          name: session.sheet(id).name,
        }),
      );
    return { warnings };
  };
  const playable = fight.moves.length > 0;
  return [
    playable && [
      game.mayReinforce(fight) && offer(t("Reinforce"), "reinforce", newcomers, { bodyOf: arrivals, warn }),
      game.fightTools(session, fight, write),
      offer(t("Time limit"), "deadline", limit, { edits: true, submit: t("Save") }),
      fight.run &&
        deed(t("Have the fight wait for me"), () => session.act(fight, "hold"), { disabled: Boolean(fight.run.stop) }),
    ],
    rewindButton(session, fight),
    fight.status === "open" && [
      serving(fight).length > 0 &&
        offer(t("Go on without a witness"), "drop_witness", () => dropFields(session, fight), {
          danger: true,
          warn: verdictWarning(session, fight, { drops: true }),
        }),
      offer(t("End the fight"), "end", reason, { danger: true, warn: verdictWarning(session, fight) }),
    ],
  ];
}
