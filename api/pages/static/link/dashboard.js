// Fetches a campaign's dashboard once, and after that only what has changed on it.

/**
 * Gives the dashboard as it stands, and the `events` and `consistency` proof that lead there from `held`, if they
 * came along. It gives `held` itself if nothing has changed.
 */
export async function catchUp(api, held) {
  if (!held) return { dashboard: await api.get("dashboard") };
  const { patch, events, consistency } = await api.get(`changes?since=${held.tag}`);
  return { dashboard: patched(held, patch), events, consistency };
}

/** RFC 6902. What it changes is copied, since a drawn button keeps the fight as it was. */
export function patched(document, patch) {
  const unescaped = (part) => part.replaceAll("~1", "/").replaceAll("~0", "~");
  return patch.reduce((now, step) => changed(now, step.path.split("/").slice(1).map(unescaped), step), document);
}

function changed(value, [key, ...rest], step) {
  if (key === undefined) return step.value;
  const op = rest.length ? "replace" : step.op;
  const inner = op === "remove" ? [] : [changed(value[key], rest, step)];
  if (Array.isArray(value)) return value.toSpliced(Number(key), op === "add" ? 0 : 1, ...inner);
  const copy = { ...value, [key]: inner[0] };
  if (op === "remove") delete copy[key];
  return copy;
}

/** The lists as the pages use them: whole, and with what is in no event put in its place. */
export async function listsOf(api, { campaign, characters, more_characters, members, fights, ...dashboard }) {
  const [others, open] = await Promise.all([
    more_characters ? api.all("characters", more_characters) : [],
    campaign.open_fights.length > fights.length ? api.all("fights?status=open", fights.at(-1).number) : [],
  ]);
  const troubled = (fight) =>
    fight.waiting?.for === "beacon" ? { ...fight, waiting: { ...fight.waiting, trouble: dashboard.beacon_trouble } } : fight;
  return {
    campaign: { ...campaign, you: dashboard.you },
    characters: [...characters, ...others],
    members: members.map((one) => (one.role === "witness" ? { ...one, last_seen: dashboard.last_seen[one.id] } : one)),
    fights: [...fights.map(troubled), ...open],
  };
}
