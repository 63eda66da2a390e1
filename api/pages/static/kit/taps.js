// Keeps a tap from landing on a button that has just taken the place of the one that it was meant for.

/** About as long as a finger takes from aiming to landing. */
const AIMING = 500;
/** A page that changes this soon after a click or a choice does so because of it. */
const AT_ONCE = 100;

let [lastInput, deedsUnderWay] = [-Infinity, 0];
for (const type of ["click", "change"]) document.addEventListener(type, () => (lastInput = performance.now()), true);

/** What changes on the page until `act` is done is no surprise to the reader. */
export async function asOwnDeed(act) {
  deedsUnderWay++;
  try {
    await act();
  } finally {
    deedsUnderWay--;
  }
}

/** What a closed fold holds has a box too, but cannot be tapped. */
const places = (within, selector) =>
  [...within.querySelectorAll(selector)]
    .filter((element) => !element.matches("details:not([open]) > :not(summary) *, details:not([open]) > button"))
    .map((element) => [element, element.getBoundingClientRect()]);

const coversMiddle = (box, { x, y, width, height }) =>
  Math.abs(x + width / 2 - box.x - box.width / 2) < box.width / 2 &&
  Math.abs(y + height / 2 - box.y - box.height / 2) < box.height / 2;

/** After `redraw`, a button that writes takes no tap for a moment if it lies where another control lay. */
export function guardingTaps(within, redraw) {
  if (deedsUnderWay || performance.now() - lastInput < AT_ONCE) return redraw();
  const before = places(within, "button, a, select, summary");
  redraw();
  for (const [button, box] of places(within, "[data-deed]"))
    if (before.some(([other, was]) => other !== button && coversMiddle(box, was)))
      button.animate({ pointerEvents: ["none", "none"] }, AIMING);
}
