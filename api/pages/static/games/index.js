// What the pages need to know of each rule set. A third is one more module and one more line here.

import * as d20 from "./d20/index.js";
import * as horde from "./horde/index.js";

export const GAMES = { horde, d20 };
export const gameOf = (session) => GAMES[session.campaign.rules];
