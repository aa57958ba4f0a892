// The rooms that this connection follows.
//
// A game with a clock is lost by not following it, so a room of ours stays followed while the
// player reads the help or the lobby. The shell then shows the way back.

/** @import * as P from "../protocol.js" */
import { isSaved } from "../catalogue.js";
import { report } from "../ui/notices.js";
import { play } from "../ui/sound.js";
import { listen, request, unsubscribe } from "./connection.js";
import { Refusal } from "./refusal.js";
import { Table } from "./table.js";

const MAX_WAIT_MS = 10_000;

/** The server reads a code in any case, with or without spaces and hyphens. @param {string} room */
const spelt = (room) => room.replace(/[\s-]/g, "").toUpperCase();

/** @type {Map<string, Table>} */
export const tables = new Map();

/** The room on the screen, spelt like the keys of `tables`. */
let shown = "";

/**
 * Follows a room for a screen, until `signal` aborts, and gives our seat in it. Its table appears
 * with its first update.
 * @param {"join" | "watch"} how a room that has no seat for us is watched either way
 * @param {string} room
 * @param {AbortSignal} signal
 */
export async function visit(how, room, signal) {
  shown = spelt(room);
  signal.addEventListener("abort", () => {
    shown = "";
    // The next screen may show the same room.
    queueMicrotask(releaseIdle);
  });
  try {
    return await enter(how, room, signal);
  } catch (error) {
    const noSeat = error instanceof Refusal && ["room_full", "forbidden"].includes(error.code);
    if (how === "watch" || !noSeat) throw error;
    return enter("watch", room, signal);
  }
}

/**
 * Keeps trying while the server is only unable for the moment, as it is around a restart.
 * @param {"join" | "watch"} how
 * @param {string} room
 * @param {AbortSignal} [signal]
 */
async function enter(how, room, signal) {
  while (true) {
    try {
      return (await request(how, { room }, signal)).seat;
    } catch (error) {
      const waitMs = error instanceof Refusal && error.passing ? error.retryMs : Infinity;
      if (waitMs > MAX_WAIT_MS) throw error;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }
}

/** @param {string} room */
export const tableOf = (room) => tables.get(spelt(room));

/** Our unfinished games that are not on the screen. */
export const tablesElsewhere = () =>
  [...tables]
    .filter(([room, { update }]) => room !== shown && needsUs(update))
    .map(([, table]) => table);

/** A run has a prompt all the time, and a solo game waits for nobody. @param {P.Update} update */
export const isOurTurn = ({ mode, prompt }) =>
  prompt !== null && (mode === "show" || mode === "duel");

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
  for (const [room, { update }] of tables) {
    if (room === shown || needsUs(update)) continue;
    tables.delete(room);
    unsubscribe({ type: "leave", room });
  }
}

/** @param {string} room */
function follow(room) {
  return enter("watch", room).catch((error) => {
    tables.delete(spelt(room));
    report(error);
  });
}

/** @param {P.Update} update */
function receive(update) {
  const room = spelt(update.room);
  const table = tables.get(room) ?? new Table(update);
  const before = table.update;
  tables.set(room, table);
  table.receive(update);
  const began = before.status === "waiting" && update.status === "playing";
  if (began || (isOurTurn(update) && !isOurTurn(before))) play("turn");
  // A new room's update comes just before the screen that is going to show it.
  if (before !== update) releaseIdle();
}

/** @param {P.Welcome} welcome */
async function rejoin(welcome) {
  for (const room of tables.keys()) void follow(room);
  if (welcome.rooms.every(tableOf)) return;
  const profile = await request("profile", {}).catch(() => null);
  for (const listing of profile?.rooms ?? []) {
    const known = tableOf(listing.room) || spelt(listing.room) === shown;
    if (!known && !isSaved(listing)) void follow(listing.room);
  }
}

export function followRooms() {
  listen("update", receive);
  listen("welcome", rejoin);
}

/**
 * The key makes it safe for the request to be sent again after a break in the line.
 * @param {Omit<P.Create, "type">} fields
 * @param {AbortSignal} signal
 */
export async function createRoom(fields, signal) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return (await request("create", { ...fields, key }, signal)).room;
}
