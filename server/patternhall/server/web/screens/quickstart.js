// `#/play/MODE/LEVEL`: straight into a game. A solo game that is unfinished is resumed (K21).

/** @import { Screen } from "../registry/routes.js" */
import { mayStartClock, mayStartRanked } from "../agenda/second-clock.js";
import { agenda, renewAgenda } from "../agenda/store.js";
import { afterOffer } from "../learning/offer.js";
import { MODES, isTimed } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { busy } from "../ui/controls.js";
import { Expected } from "../ui/expected.js";
import { drawProblem, openMissing } from "../ui/problem.js";
import { createRoom } from "../wire/rooms.js";

/** @param {AbortSignal} signal @param {string} [mode] @param {string} [level] @returns {Screen} */
function openQuickstart(signal, mode = "", level = "") {
  if (!Object.hasOwn(MODES, mode)) return openMissing();
  const { game, seats, ranked } = MODES[mode];
  const timed = isTimed({ game, options: {} }) && (seats === 1 || level);
  const stake = ranked
    ? "If you skip it, today’s one ranked attempt starts at once."
    : timed
      ? "If you skip it, the clock starts at once."
      : "";
  return afterOffer(game, stake, signal, () => openDealing(signal, mode, level));
}

/** @param {AbortSignal} signal @param {string} mode @param {string} level @returns {Screen} */
function openDealing(signal, mode, level) {
  const started = new Expected(
    findRoom(mode, level, signal).then(
      (room) => signal.aborted || redirect(room ? to("room", room) : to()),
    ),
  );
  return {
    title: () => MODES[mode].name,
    draw: () =>
      started.problem ? drawProblem("The game could not start", started.problem) : busy("Dealing…"),
  };
}

/**
 * Gives the room's code, or null if the player thinks better of it.
 * @param {string} mode @param {string} level @param {AbortSignal} signal
 */
async function findRoom(mode, level, signal) {
  const { game, seats } = MODES[mode];
  if (seats > 1 && !level)
    return createRoom({ game, mode, seats: ["me", ...Array(seats - 1).fill("open")] }, signal);
  if (seats === 1) {
    await renewAgenda(signal);
    const unfinished = agenda.games.find((it) => it.mode === mode);
    if (unfinished) return unfinished.room;
  }
  if (isTimed({ game, options: {} }) && !(await mayStartClock("alone"))) return null;
  if (!(await mayStartRanked(mode, signal))) return null;
  return createRoom({ game, mode, seats: seats > 1 ? ["me", `ai:${level}`] : ["me"] }, signal);
}

addScreen("play", openQuickstart);
