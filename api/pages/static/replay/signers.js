// Whose words stand behind each character's moves, and whose moves the host could have made.

import { h } from "../kit/dom.js";
import { listed, t } from "../kit/language.js";
import { fold, named } from "../kit/parts.js";

export function signerLines(session, audit) {
  const name = (who) => audit.names[who] ?? session.sheet(who).name;
  const signed = ({ character, member, fingerprint }) =>
    h(
      "li",
      named(t("{who}: the words of {member} are “{words}”.", { who: name(character), member: session.memberName(member), words: fingerprint })),
    );
  const keyed = audit.signers.filter((one) => one.key);
  const unsigned = [...new Set(audit.signers.filter((one) => one.unsigned > 0).map(({ character }) => character))];
  return h(
    "div.signers",
    keyed.length > 0 &&
      fold("signers", t("The players' words, to compare with those that they posted"), h("ul", keyed.map(signed))),
    unsigned.length > 0 &&
      h(
        "p.muted",
        named(t("Some moves of {names} are not marked as their player's. Whoever runs the server could have made those.", { names: listed(unsigned.map(name)) })),
      ),
  );
}
