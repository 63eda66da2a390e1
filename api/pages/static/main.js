// Picks the page by its address.

import { chooseLanguage } from "./kit/language.js";
import { applyTheme } from "./kit/shell.js";
import { takeTokensFromAddress } from "./link/seats.js";

const [, campaign, fight] = location.pathname.match(/^\/c\/([^/]+)(?:\/fights\/(\d+))?/) ?? [];
const given = takeTokensFromAddress(campaign);
// A link that differs only after the # loads no new page by itself.
addEventListener("hashchange", () => /^#(token|host|welcome)=/.test(location.hash) && location.reload());

applyTheme();
const module = import(fight ? "./replay/page.js" : campaign ? "./campaign/page.js" : "./home.js");
await chooseLanguage();
if (!campaign) given.host ??= await (await import("./link/welcome.js")).hostFromWelcome();
(await module).open({ campaign, fight: Number(fight), ...given });
