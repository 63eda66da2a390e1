// The reader's language: its sentences, numbers and times.

import { keep, recall } from "./storage.js";

/** The first catalogue that is read names the others. */
export const LANGUAGES = { en: "English" };
export let language = "en";
let catalogue = {};
// With the reader's region, which orders a date.
let locale = "en";

export async function chooseLanguage(chosen) {
  if (chosen) keep("language", chosen);
  const wishes = [chosen, recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"];
  const read = async (tag) => (await fetch(`/catalogues/${tag}.json`)).json();
  try {
    const english = await read("en");
    Object.assign(LANGUAGES, english[""].languages);
    const wanted = wishes.find((wish) => Object.hasOwn(LANGUAGES, wish));
    catalogue = wanted === "en" ? english : await read(wanted);
    document.documentElement.lang = language = wanted;
    locale = navigator.languages.find((tag) => /^[a-z]{2}-[A-Z]{2}$/.test(tag) && tag.startsWith(wanted)) ?? wanted;
  } catch {
    // The page is still usable in the language that it has.
  }
}

/** One pass, so that a name such as {who} is not filled in again. */
const filled = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const t = (sentence, values = {}) => filled(catalogue[sentence] || sentence, values);

export const tn = (one, many, n, values = {}) => {
  // A plural rule looks at no more than a large number's last two digits.
  const form = catalogue[""]?.forms[n < 200 ? n : 100 + (n % 100)] ?? Number(n !== 1);
  return filled(catalogue[one]?.[form] || (n === 1 ? one : many), { n: number(n), ...values });
};

/** French sets a space before it. */
export const colon = () => t("{what}: {value}", { what: "", value: "" });

/** A campaign's first member is called "Moderator" unless they gave a name. */
export const memberLabel = (label) => (label === "Moderator" ? t("Moderator") : label);

export const number = (value) => value.toLocaleString(locale, { maximumFractionDigits: 1 }).replace("-", "−");

/** Never rounds a chance to nothing, or to a certainty. */
export function percent(share) {
  const shown = (value) => value.toLocaleString(locale, { style: "percent" });
  if (share > 0 && share < 0.005) return `<${shown(0.01)}`;
  return share < 1 && share >= 0.995 ? `>${shown(0.99)}` : shown(share);
}

export const listed = (names) => new Intl.ListFormat(locale).format(names);

export const realTime = (seconds) =>
  new Date(seconds * 1000).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

export const timeOfDay = (seconds) => new Date(seconds * 1000).toLocaleTimeString(locale);

export function duration(minutes) {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  if (!hours) return t("{minutes} min", { minutes: rest });
  return rest ? t("{hours} h {minutes} min", { hours, minutes: rest }) : t("{hours} h", { hours: number(hours) });
}

/** The game's calendar has no time zone. */
export const gameDate = (date) =>
  new Date(`${date}Z`).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

export function gameTime(clock) {
  const time = new Date((clock % 1440) * 60_000).toISOString().slice(11, 16);
  return t("Day {day}, {time}", { day: number(Math.floor(clock / 1440) + 1), time });
}
