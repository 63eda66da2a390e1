// The campaigns that this browser knows, and the members whose tokens it holds.

import { amend, recall } from "../kit/storage.js";

export const knownCampaigns = () => recall("campaigns", []);
export const seatsOf = (id) => knownCampaigns().find((known) => known.id === id)?.seats ?? [];

/** The secret after `&key=` in the link that opened this page. Nothing keeps it until the reader has agreed. */
export let secretInLink = null;

/** Takes `#token=` or `#host=` out of the address, and so out of the history and of any link copied from it. */
export function takeTokensFromAddress(campaign) {
  const [, kind, written] = location.hash.match(/^#(token|host)=(.*)/) ?? [];
  if (!kind) return {};
  history.replaceState(null, "", location.pathname);
  const [first, secret] = kind === "token" ? written.split("&key=") : [written];
  const token = decoded(first);
  secretInLink = secret;
  if (kind === "token" && campaign) useToken(campaign, token);
  return { [kind]: token };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Each tab has a seat of its own. The empty token is a visitor's. */
export function useToken(id, token) {
  try {
    sessionStorage.setItem(`reckon/seat/${id}`, token);
  } catch {
    // Then a reload takes the first seat.
  }
}

export function tokenInUse(id) {
  try {
    return sessionStorage.getItem(`reckon/seat/${id}`) ?? seatsOf(id)[0]?.token;
  } catch {
    return seatsOf(id)[0]?.token;
  }
}

/** Seats keep their order, since a new tab takes the first. Only a token that is new to the tab replaces the kept one. */
export function remember({ id, name, rules, you }, token, isNew = true) {
  const seats = seatsOf(id);
  // A player may also run a witness, whose link must not become their seat here.
  if (you && you.role !== "witness") {
    if (!seats.some(({ member }) => member === you.id)) seats.push({ member: you.id, token });
    const seat = seats.find(({ member }) => member === you.id);
    Object.assign(seat, { name: you.label, role: you.role }, isNew && { token });
  }
  amend("campaigns", [], (known) =>
    known.splice(0, Infinity, { id, name, rules, seats }, ...known.filter((one) => one.id !== id)),
  );
}

export function forgetSeat(id, token) {
  amend("campaigns", [], (known) => {
    for (const one of known) if (one.id === id) one.seats = one.seats.filter((seat) => seat.token !== token);
  });
  useToken(id, seatsOf(id)[0]?.token ?? "");
}

export function forgetCampaign(id) {
  amend("campaigns", [], (known) => known.splice(0, Infinity, ...known.filter((one) => one.id !== id)));
  useToken(id, "");
}
