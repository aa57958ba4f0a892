// The screen of a run against the clock: practice, the Daily or a race.

/** @import * as P from "../protocol.js" */
/** @import { GameView } from "../registry/catalogue.js" */
/** @import { Room } from "../wire/room.js" */
/** @import { Frame } from "./board.js" */
import { openCommentary } from "../game/commentary.js";
import { drawCountdown, drawStatus } from "../game/frame.js";
import { choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { fewListed, stopwatch } from "../ui/format.js";
import { who } from "../ui/names.js";
import { openDailyNote } from "./daily.js";
import { endingShown, endingWords } from "./endings.js";
import { openEntry } from "./entry.js";
import { TARGETS, drawPlaces, drawRacers, hasTime, runnerOf } from "./racers.js";
import { runRemark } from "./remarks.js";
import { drawTarget } from "./target.js";

/** @param {Room<P.RunUpdate>} room @param {AbortSignal} signal @returns {GameView} */
export function openRun(room, signal) {
  const entry = openEntry(room, signal);
  const commentary = openCommentary(room, runRemark, signal);
  const dailyNote = openDailyNote(room, signal);
  /** The target to look back at, once the run is over. @type {number | null} */
  let chosen = null;

  return {
    key: entry.key,
    draw({ status, result, stepper, aside, tools }) {
      const { update } = room;
      const view = /** @type {P.RunView} */ (update.view);
      const over = view.phase === "over";
      const index = (over ? chosen : null) ?? view.target_number - 1;
      const timeMs = view.time_ms + (view.phase === "search" ? room.elapsedMs() : 0);
      const covered = view.phase === "search" && room.halted();
      const reached = Math.max(view.matches.length, view.target_number);
      /** @type {[number, string][]} */
      const targets = Array.from({ length: reached }, (_, at) => [at, `Target ${at + 1}`]);
      const places = update.mode === "race" && update.result && drawPlaces(update, update.result);
      return h(
        "div.game.arrows-game",
        { class: { warns: update.mode === "race" } },
        update.mode === "race" && drawRacers(update, view),
        dailyNote(),
        status ||
          drawStatus(room, {
            headline: headline(update, view),
            detail: over
              ? waitingWords(update, view) || commentary.latest()
              : commentary.latest() ||
                (room.replaying ? "The search begins." : "Find every match, then call End."),
            clock: h(
              "div.stopwatch",
              h("span.clock", { role: "timer", "aria-label": "Time" }, stopwatch(timeMs, over)),
              view.penalty_ms > 0 &&
                h("small.penalty", { key: view.penalty_ms }, `with +${view.penalty_ms / 1000} s`),
            ),
          }),
        drawTarget(covered ? null : (view.targets[index] ?? view.target)),
        h(
          "div.stage",
          entry.drawBoard(covered ? null : view.board, covered ? [] : frames(update, view, index)),
          covered &&
            h("div.countdown", h("p", "Your clock has stopped. The board returns with it.")),
          view.phase === "countdown" &&
            drawCountdown(room, h("p", "Three targets are hidden on one board.")),
        ),
        result,
        stepper ||
          (over
            ? targets.length > 1 &&
              h(
                "div.controls",
                choice("Matches of", targets, index, (at) => (chosen = at)),
              )
            : update.seat !== null && entry.drawControls()),
        h("div.more", places, aside, !over && commentary.drawLog(), tools),
      );
    },
  };
}

/** @param {P.RunUpdate} update @param {P.RunView} view */
function waitingWords(update, { rivals }) {
  const searching = rivals.filter(({ finished }) => !finished).map(({ seat }) => who(update, seat));
  return searching.length > 0 && `Waiting for ${fewListed(searching)}. Then you see every match.`;
}

/** @param {P.RunUpdate} update @param {P.RunView} view */
function headline(update, view) {
  const { phase, target_number, found } = view;
  if (phase === "countdown") return "Get ready";
  if (phase === "over") {
    const seat = runnerOf(update, view) ?? 0;
    const { you, other } = endingWords(endingShown(update, seat));
    const how = hasTime(update, view) ? "finished" : seat === update.seat ? you : other;
    return `${who(update, seat)} ${how}`;
  }
  return `Target ${target_number} of ${TARGETS}${found.length ? ` · ${found.length} found` : ""}`;
}

/** @param {P.RunUpdate} update @param {P.RunView} view @param {number} index @returns {Frame[]} */
function frames(update, view, index) {
  const current = view.target_number - 1;
  const watchingRace = runnerOf(update, view) === null;
  return (view.matches[index] ?? (index === current ? view.found : [])).map((square) =>
    watchingRace || index < current || (index === current && view.found.includes(square))
      ? { square, kind: "side-0", words: watchingRace ? "match" : "found" }
      : { square, kind: "missed", words: view.phase === "over" ? "missed" : "not found yet" },
  );
}
