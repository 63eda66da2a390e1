// Values that were changed by hand, before and after, in the audit's words.

import { h } from "../kit/dom.js";
import { named } from "../kit/parts.js";

export const changeList = (changed) =>
  changed.length > 0 &&
  h(
    "ul.changes",
    changed.map((told) => h("li", named(told))),
  );
