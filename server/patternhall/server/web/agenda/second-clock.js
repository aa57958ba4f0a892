// The question before a player's own request starts a clock that another may clash with (R7).

import { MODES } from "../registry/catalogue.js";
import { ask } from "../ui/dialog.js";
import { wait } from "../ui/format.js";
import { isolated } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { request } from "../wire/connection.js";
import { gameWords, isTicking, shownRoom } from "./games.js";
import { agenda, agendaKnown, leftOf, renewAgenda } from "./store.js";

/** A run against the clock lasts this long at most (H19). */
const LONGEST_RUN_MS = 30 * 60_000;

/**
 * The game that a second clock would put at risk. One that is played alone or against the AI counts
 * only against a game with a player, and only if it is on the screen or ranked.
 * @param {"player" | "alone"} against
 */
export const gameAtRisk = (against) =>
  agenda.games.find(
    (game) =>
      isTicking(game) &&
      (game.busy ||
        (against === "player" && (game.room === shownRoom() || MODES[game.mode].ranked))),
  );

/**
 * Asks the player, if another clock of theirs is running.
 * @param {"player" | "alone"} against whom the new game is played; the AI counts as alone
 */
export async function mayStartClock(against) {
  await agendaKnown;
  if (gameAtRisk(against)) await renewAgenda().catch(report);
  const game = gameAtRisk(against);
  if (!game) return true;
  const text = `The clock of your other game keeps running: ${gameWords(game)}.`;
  return ask("Play two games at once?", text, "Play both");
}

/**
 * Asks the player, if this is the day's ranked attempt and another game may begin during it.
 * @param {string} mode
 * @param {AbortSignal} signal
 */
export async function mayStartRanked(mode, signal) {
  const { name, wouldCount } = MODES[mode];
  const clash = whatMayBegin();
  if (!clash || !(await wouldCount?.(signal))) return true;
  const text = `${clash} Only your first attempt today is ranked, and its clock runs on if you leave it.`;
  return ask(`Start the ${name} now?`, text, "Start it");
}

function whatMayBegin() {
  for (const { title, status, starts_ms } of agenda.tournaments) {
    const name = isolated(title);
    if (status === "playing") return `Your next game in ${name} may begin at any time.`;
    if (starts_ms !== null && leftOf(starts_ms) < LONGEST_RUN_MS)
      return `${name} starts in ${wait(leftOf(starts_ms))}.`;
  }
  const waiting = agenda.games.some(({ status, timed }) => timed && status === "waiting");
  return waiting ? "A game that you are waiting for may begin at any time." : "";
}

/**
 * Takes a seat in a room that waits, after asking if that starts a second clock.
 * @param {string} room
 * @param {boolean} timed
 * @returns {Promise<boolean>} whether we have the seat
 */
export async function takeSeat(room, timed) {
  if (timed && !(await mayStartClock("player"))) return false;
  return !!(await request("join", { room }).catch(report));
}
