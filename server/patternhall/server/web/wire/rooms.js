// The rooms that this connection follows.
//
// A game with a clock is lost by not following it, so a room of ours stays followed while the
// player reads the help or the lobby. The shell then shows the way back.

/** @import * as P from "../protocol.js" */
import { MODES, isSaved } from "../registry/catalogue.js";
import { report } from "../ui/notices.js";
import { play } from "../ui/sound.js";
import { listen, request, unsubscribe } from "./connection.js";
import { Refusal } from "./refusal.js";
import { Room } from "./room.js";

const MAX_WAIT_MS = 10_000;

/** The server reads a code in any case, with or without spaces and hyphens. @param {string} code */
const normalised = (code) => code.replace(/[\s-]/g, "").toUpperCase();

/** @type {Map<string, Room>} */
export const rooms = new Map();

/** The room on the screen, written like the keys of `rooms`. */
let shown = "";
/** Other rooms that the screen needs news of, each with its watcher. @type {Map<string, () => void>} */
const peeked = new Map();

/**
 * Follows a room for a screen, until `signal` aborts, and gives our seat in it. It is in `rooms`
 * from its first update on.
 * @param {"join" | "watch"} how a room that has no seat for us is watched either way
 * @param {string} code
 * @param {AbortSignal} signal
 */
export async function visit(how, code, signal) {
  shown = normalised(code);
  signal.addEventListener("abort", () => {
    shown = "";
    // The next screen may show the same room.
    queueMicrotask(releaseIdle);
  });
  try {
    return await enter(how, code, signal);
  } catch (error) {
    const noSeat = error instanceof Refusal && ["room_full", "forbidden"].includes(error.code);
    if (how === "watch" || !noSeat) throw error;
    return enter("watch", code, signal);
  }
}

/**
 * Follows a room that is not on the screen, until `signal` aborts.
 * @param {string} code
 * @param {() => void} watcher called after each of its updates
 * @param {AbortSignal} signal
 */
export function peek(code, watcher, signal) {
  peeked.set(normalised(code), watcher);
  signal.addEventListener("abort", () => {
    peeked.delete(normalised(code));
    queueMicrotask(releaseIdle);
  });
  enter("watch", code, signal).catch((error) => {
    // The screen does without the news.
    if (!(error instanceof Refusal)) throw error;
  });
}

/**
 * Keeps trying while the server is only unable for the moment, as it is around a restart.
 * @param {"join" | "watch"} how
 * @param {string} code
 * @param {AbortSignal} [signal]
 */
async function enter(how, code, signal) {
  while (true) {
    try {
      return (await request(how, { room: code }, signal)).seat;
    } catch (error) {
      const waitMs = error instanceof Refusal && error.passing ? error.retryMs : Infinity;
      if (waitMs > MAX_WAIT_MS) throw error;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }
}

/** @param {string} code */
export const roomOf = (code) => rooms.get(normalised(code));

/** The game under way in a room, if we play in it. */
export function ownGameIn(code = "") {
  const update = roomOf(code)?.update;
  return update?.status === "playing" && update.seat !== null ? update : null;
}

/** Our unfinished games that are not on the screen. */
export const roomsElsewhere = () =>
  [...rooms]
    .filter(([code, { update }]) => code !== shown && needsUs(update))
    .map(([, room]) => room);

export const isOnTheClock = () =>
  [...rooms.values()].some(({ update }) => update.status === "playing" && needsUs(update));

/** @param {P.Update} update */
export const isOurTurn = ({ mode, prompt }) => prompt !== null && !!MODES[mode]?.takesTurns;

/** @param {P.Update} update */
function needsUs(update) {
  return (
    update.seat !== null &&
    update.status !== "over" &&
    update.view?.phase !== "over" &&
    !isSaved(update)
  );
}

function releaseIdle() {
  for (const [code, { update }] of rooms) {
    if (code === shown || peeked.has(code) || needsUs(update)) continue;
    rooms.delete(code);
    unsubscribe({ type: "leave", room: code });
  }
}

/** @param {string} code */
function follow(code) {
  return enter("watch", code).catch((error) => {
    rooms.delete(normalised(code));
    report(error);
  });
}

/** @param {P.Update} update */
function receive(update) {
  const code = normalised(update.room);
  const room = rooms.get(code) ?? new Room(update);
  const before = room.update;
  rooms.set(code, room);
  room.receive(update);
  peeked.get(code)?.();
  const began = before.status === "waiting" && update.status === "playing";
  if (began || (isOurTurn(update) && !isOurTurn(before))) play("turn");
  // A new room's update comes just before the screen that is going to show it.
  if (before !== update) releaseIdle();
}

/** @param {P.Welcome} welcome */
async function rejoin(welcome) {
  for (const code of rooms.keys()) void follow(code);
  if (welcome.rooms.every(roomOf)) return;
  const profile = await request("profile", {}).catch(() => null);
  for (const listing of profile?.rooms ?? []) {
    const known = roomOf(listing.room) || normalised(listing.room) === shown;
    if (!known && !isSaved(listing)) void follow(listing.room);
  }
}

export function followRooms() {
  listen("update", receive);
  listen("welcome", rejoin);
  listen("turned away", () => rooms.clear());
}

/**
 * Makes a random key. It makes a request for a new room safe to send again after a break in the
 * connection.
 */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * @param {Omit<P.Create, "type">} fields
 * @param {AbortSignal} signal
 */
export async function createRoom(fields, signal) {
  return (await request("create", { ...fields, key: newKey() }, signal)).room;
}
