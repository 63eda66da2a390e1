// What this browser keeps. Where it refuses to keep anything, the page remembers for as long as it is open.

const unsaved = new Map();

export function recall(name, otherwise) {
  try {
    return JSON.parse(unsaved.get(name) ?? localStorage.getItem(`reckon/${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function keep(name, value) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(`reckon/${name}`, text);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
  }
}

/** Reads afresh before it writes, since another tab may have written. */
export function amend(name, blank, change) {
  const value = recall(name, blank);
  const result = change(value);
  keep(name, value);
  return result;
}

export const keepsEverything = () => unsaved.size === 0;
