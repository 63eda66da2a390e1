// What a form's user changed, and that change applied to values that have moved meanwhile.

const isMap = (value) => value?.constructor === Object;
const keysOf = (...maps) => [...new Set(maps.flatMap((map) => Object.keys(map ?? {})))];
const ordered = (_, value) =>
  isMap(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The server may give the same fields in another order. */
export const same = (one, other) => JSON.stringify(one, ordered) === JSON.stringify(other, ordered);

/** The parts of `typed` that differ from `drawn`. A list is one part, and null is a value taken away. */
export function changesOf(drawn = {}, typed = {}) {
  const changes = {};
  for (const key of keysOf(drawn, typed)) {
    if (same(drawn[key], typed[key])) continue;
    changes[key] = isMap(typed[key] ?? drawn[key]) ? changesOf(drawn[key], typed[key]) : (typed[key] ?? null);
  }
  return changes;
}

/** The step from `drawn` to `typed`, made from `present`. */
export function merged(drawn, typed, present) {
  if (same(drawn, typed)) return present;
  if (Array.isArray(typed)) return mergedList(drawn ?? [], typed, present ?? []);
  if (!isMap(typed)) return typed;
  return Object.fromEntries(
    keysOf(drawn, typed, present).map((key) => [key, merged(drawn?.[key], typed[key], present?.[key])]),
  );
}

/** An entry is known by its name, and by how many of that name stand before it. */
function byName(list) {
  const names = list.map((entry) => entry.name ?? entry);
  const twins = (index) => names.slice(0, index).filter((name) => name === names[index]).length;
  return new Map(list.map((entry, index) => [`${names[index]} ${twins(index)}`, entry]));
}

function mergedList(...lists) {
  const [drawn, typed, present] = lists.map(byName);
  const kept = [...present]
    .filter(([name]) => typed.has(name) || !drawn.has(name))
    .map(([name, entry]) => (drawn.has(name) ? recounted(drawn.get(name), typed.get(name), entry) : entry));
  const added = [...typed]
    .filter(([name, entry]) => (drawn.has(name) ? !present.has(name) && !same(entry, drawn.get(name)) : true))
    .map(([, entry]) => entry);
  return [...new Set([...kept, ...added])];
}

/** Numbers in a list count things: two more rounds are two more than there are by then. */
function recounted(drawn, typed, present) {
  if (!isMap(present)) return present;
  const counted = (key) => Math.max(present[key] + typed[key] - drawn[key], 0);
  const counts = Object.keys(present).filter((key) => typeof present[key] === "number");
  return { ...present, ...Object.fromEntries(counts.map((key) => [key, counted(key)])) };
}
