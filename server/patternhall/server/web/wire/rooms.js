// The rooms that this connection follows.
//
// A game with a clock is lost by not following it, so a room of ours stays followed while the
// player reads the help or the lobby. The agenda says which rooms those are.

/** @import * as P from "../protocol.js" */
import { isTimed } from "../registry/catalogue.js";
import { report } from "../ui/notices.js";
import { listen, request, unsubscribe } from "./connection.js";
import { Refusal } from "./refusal.js";
import { Room } from "./room.js";

const MAX_WAIT_MS = 10_000;

/** The server reads a code in any case, with or without spaces and hyphens. @param {string} code */
export const normalised = (code) => code.replace(/[\s-]/g, "").toUpperCase();

/** @type {Map<string, Room>} */
export const rooms = new Map();

/** The room on the screen, written like the keys of `rooms`. */
let shown = "";
/** Other rooms that the screen needs news of, each with its watcher. @type {Map<string, () => void>} */
const peeked = new Map();
/** The rooms that `attend` is asking for. @type {Set<string>} */
const entering = new Set();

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

/** Whether the screen shows news of a room besides its own. @param {string} code */
export const isPeeked = (code) => peeked.has(code);

/** Follows a timed room of ours, on whatever screen, until our part in it is over. @param {string} code */
export function attend(code) {
  if (rooms.has(code) || entering.has(code) || code === shown) return;
  entering.add(code);
  void follow(code).finally(() => entering.delete(code));
}

/**
 * Gives a followed room's update. The first comes just after the reply to `visit`.
 * @param {string} code
 * @param {AbortSignal} signal
 * @returns {Promise<P.Update>}
 */
export function updateOf(code, signal) {
  return new Promise((resolve) => {
    function look() {
      const room = roomOf(code);
      if (room) resolve(room.update);
    }
    listen("update", look, signal);
    look();
  });
}

/** @param {P.Update} update */
function needsUs(update) {
  return (
    update.seat !== null &&
    update.status !== "over" &&
    update.view?.phase !== "over" &&
    isTimed(update)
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
  // A new room's update comes just before the screen that is going to show it.
  if (before !== update) releaseIdle();
}

export function followRooms() {
  listen("update", receive);
  listen("welcome", () => [...rooms.keys()].forEach(follow));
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
