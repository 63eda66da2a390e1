// What the pages need to know of each rule set. A third is one more module and one more line here.

import * as d20 from "./d20.js";
import * as horde from "./horde.js";

export const GAMES = { horde, d20 };
export const gameOf = (session) => GAMES[session.campaign.rules];
