// What doing nothing is about to cost: an aborted game (R5), or a race given up (R6).

/** @import { Room } from "../wire/room.js" */
import { h } from "../ui/dom.js";
import { stopwatch } from "../ui/format.js";
import { speak } from "../ui/notices.js";
import { play } from "../ui/sound.js";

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
  return h("p.warning", `Move within ${left}, or you give up`);
}

/**
 * Announces a room's warnings, for a player who is not looking.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function announceWarnings(room, signal) {
  let said = "";
  let lastCall = 0;

  function changed() {
    const leftMs = idleMs(room);
    const idle = "A racer has finished. Two minutes without a move now count as giving up.";
    const words = room.update.aborts ? `${ABORT}.` : leftMs === null ? "" : idle;
    if (words !== said) speak((said = words));
    clearTimeout(lastCall);
    if (leftMs !== null && leftMs > LAST_CALL_MS)
      lastCall = setTimeout(callLast, leftMs - LAST_CALL_MS);
  }

  function callLast() {
    speak(`Move within ${LAST_CALL_MS / 1000} seconds, or you give up.`);
    play("turn");
  }

  room.watch(changed, signal);
  signal.addEventListener("abort", () => clearTimeout(lastCall));
  changed();
}
