// Loads a game's pages by its name: the plain ones made from its schemas, under whatever its own folder exports.

import { Refusal } from "../link/api.js";
import { plainPages } from "./plain/index.js";
import { useTerms } from "./words.js";

let schemas;

async function described() {
  try {
    return (schemas ??= await (await fetch("/games.json")).json());
  } catch {
    throw new Refusal(0, { code: "unreachable" });
  }
}

export const schemaOf = async (name) => (await described())[name];

async function pagesOf(name, version) {
  const schema = await schemaOf(name);
  return { ...plainPages(name, schema, version), ...(schema.own_pages && (await import(`./${name}/index.js`))) };
}

/** By name, each under its newest version. */
export async function allGames() {
  const names = Object.keys(await described());
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await pagesOf(name, Infinity)])));
}

/** The game of the campaign that this page shows. */
export async function loadGame({ rules, version }) {
  const game = await pagesOf(rules, version);
  useTerms(game.terms);
  return game;
}

export const gameOf = (session) => session.game;
