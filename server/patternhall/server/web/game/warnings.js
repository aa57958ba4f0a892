// What doing nothing is about to cost: an aborted game (R5), or a place in a race (R6).

/** @import { Room } from "../wire/room.js" */
import { h } from "../ui/dom.js";
import { stopwatch } from "../ui/format.js";
import { notify, speak } from "../ui/notices.js";
import { play } from "../ui/sound.js";
import { whyUnrated } from "./verdict.js";

const ABORT = "Move, or the game is aborted";
const LAST_CALL_MS = 20_000;

/** @param {Room} room */
function idleMs(room) {
  const { idle_ms } = room.update;
  return idle_ms == null ? null : Math.max(0, idle_ms - room.elapsedMs());
}

/** @param {Room} room */
export function drawWarning(room) {
  const leftMs = idleMs(room);
  if (leftMs === null) return room.update.aborts && h("p.warning", ABORT);
  const left = stopwatch(Math.ceil(leftMs / 1000) * 1000);
  return h("p.warning", `Move within ${left}, or you are out`);
}

/**
 * Announces a room's warnings, for a player who is not looking.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function announceWarnings(room, signal) {
  const { status, seat } = room.update;
  const unrated = status === "playing" && seat !== null && whyUnrated(room.update);
  if (unrated) notify(unrated);
  let said = "";
  let lastCall = 0;

  function changed() {
    const leftMs = idleMs(room);
    const idle = "A racer has finished. Two minutes without a move now put you out.";
    const words = room.update.aborts ? `${ABORT}.` : leftMs === null ? "" : idle;
    if (words !== said) speak((said = words));
    clearTimeout(lastCall);
    if (leftMs !== null && leftMs > LAST_CALL_MS)
      lastCall = setTimeout(callLast, leftMs - LAST_CALL_MS);
  }

  function callLast() {
    speak(`Move within ${LAST_CALL_MS / 1000} seconds, or you are out.`);
    play("turn");
  }

  room.watch(changed, signal);
  signal.addEventListener("abort", () => clearTimeout(lastCall));
  changed();
}
