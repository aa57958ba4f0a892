// `#/play/MODE/LEVEL`: straight into a game. A solo game that is unfinished is resumed (K21).

/** @import { Screen } from "../registry/routes.js" */
import { MODES } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { busy } from "../ui/controls.js";
import { Expected } from "../ui/expected.js";
import { drawProblem, openMissing } from "../ui/problem.js";
import { request } from "../wire/connection.js";
import { createRoom } from "../wire/rooms.js";

/** @param {AbortSignal} signal @param {string} [mode] @param {string} [level] @returns {Screen} */
function openQuickstart(signal, mode = "", level = "") {
  if (!Object.hasOwn(MODES, mode)) return openMissing();
  const started = new Expected(
    findRoom(mode, level, signal).then((room) => redirect(to("room", room))),
  );
  return {
    title: () => MODES[mode].name,
    draw: () =>
      started.problem ? drawProblem("The game could not start", started.problem) : busy("Dealing…"),
  };
}

/** @param {string} mode @param {string} level @param {AbortSignal} signal */
async function findRoom(mode, level, signal) {
  const { game, seats } = MODES[mode];
  if (seats > 1) {
    const others = level ? [`ai:${level}`] : Array(seats - 1).fill("open");
    return createRoom({ game, mode, seats: ["me", ...others] }, signal);
  }
  const { rooms } = await request("profile", {}, signal);
  return rooms.find((room) => room.mode === mode)?.room ?? createRoom({ game, mode }, signal);
}

addScreen("play", openQuickstart);
