// A fight's witnesses in its verdict: who they were, and why they do not vouch for it.

import { witnessLine } from "../campaign/witnesses.js";
import { h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { badge } from "../kit/parts.js";

function caveat({ standing, not_blind, open, witnesses }) {
  if (standing === "blind")
    return [
      open && [
        t("A witnessed fight is still open. Whoever runs the server can see a throw first, and then never go on with it."),
        " ",
      ],
      !open &&
        !witnesses.some(({ trusted, cosigned_end }) => trusted && cosigned_end) && [
          t("No witness whom you trust has confirmed the end yet, so what follows the last throw could still be replaced."),
          " ",
        ],
      t("This is the server's own word."),
      " ",
      t("To be sure, give the proof and the witness's words to the offline verifier."),
    ];
  return {
    throw_abandoned: t("A throw was given up after the witnesses were asked, so no witness vouches for this fight."),
    no_trusted_witness: t("You trust no witness of this fight yet. Compare its words with those that its owner posted."),
    witness_dropped: t("This fight went on without the witness whom you trust."),
    no_anchor: t("The witness whom you trust has not answered in this fight."),
  }[not_blind];
}

export function witnessNotes(session, audit) {
  const [fight] = audit.fights;
  if (!audit.ok || !fight?.witnesses?.length) return null;
  const line = (one) => witnessLine(session, one, one.dropped && badge(t("Dropped"), "warn"));
  return h("div.witnesses", h("p", caveat(fight)), h("ul.entries", fight.witnesses.map(line)));
}
