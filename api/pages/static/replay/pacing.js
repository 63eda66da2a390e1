// Keeps a replay from asking for costly readings at every event of a busy fight.

const REST = 3_000;
const held = new Map();

/** A `version` that follows `value` at once, and then rests. The page is drawn again when the rest ends. */
export function paced(session, name, value) {
  const last = held.get(name);
  if (last && (last.resting || last.value === value)) return last.value;
  const next = { value, resting: Boolean(last) };
  held.set(name, next);
  if (next.resting)
    setTimeout(() => {
      next.resting = false;
      session.draw();
    }, REST);
  return value;
}
