// The screen of a run against the clock: practice, the Daily or a race.

/** @import * as P from "../protocol.js" */
/** @import { GameView } from "../game/frame.js" */
/** @import { Room } from "../wire/room.js" */
/** @import { Frame } from "./board.js" */
import { nameTag } from "../names.js";
import { openCommentary } from "../game/commentary.js";
import { drawCountdown, drawStatus, isAway } from "../game/frame.js";
import { choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { range, stopwatch } from "../ui/format.js";
import { openEntry } from "./entry.js";
import { runRemark } from "./remarks.js";
import { drawTarget } from "./target.js";

const TARGETS = 3;

/** @param {Room<P.RunUpdate>} room @param {AbortSignal} signal @returns {GameView} */
export function openRun(room, signal) {
  const entry = openEntry(room, signal);
  const commentary = openCommentary(room, runRemark, signal);
  /** The target to look back at, once the run is over. @type {number | null} */
  let chosen = null;

  return {
    key: entry.key,
    draw({ result, stepper, aside, tools }) {
      const { update } = room;
      const view = /** @type {P.RunView} */ (update.view);
      const over = view.phase === "over";
      const index = (over ? chosen : null) ?? view.target_number - 1;
      const timeMs = view.time_ms + (view.phase === "search" ? room.elapsedMs() : 0);
      /** @type {[number, string][]} */
      const targets = view.matches.map((_, at) => [at, `Target ${at + 1}`]);
      return h(
        "div.game.arrows-game",
        update.mode === "race" && drawRacers(update, view),
        result ||
          drawStatus(room, {
            headline: headline(view),
            detail:
              commentary.latest() ||
              (over ? "The others are still searching." : "Find every match, then call End."),
            clock: h(
              "div.stopwatch",
              h("span.clock", { role: "timer", "aria-label": "Time" }, stopwatch(timeMs, over)),
              view.penalty_ms > 0 &&
                h("small.penalty", { key: view.penalty_ms }, `with +${view.penalty_ms / 1000} s`),
            ),
          }),
        drawTarget(view.targets[index] ?? view.target),
        h(
          "div.stage",
          entry.drawBoard(view.board, frames(update, view, index)),
          view.phase === "countdown" &&
            drawCountdown(room, h("p", "Three targets are hidden on one board.")),
        ),
        stepper ||
          (over
            ? targets.length > 0 &&
              h(
                "div.controls",
                choice("Matches of", targets, index, (at) => (chosen = at)),
              )
            : update.seat !== null && entry.drawControls()),
        h("div.more", aside, !over && commentary.drawLog(), tools),
      );
    },
  };
}

/** @param {P.RunView} view */
function headline({ phase, target_number, found }) {
  if (phase !== "search") return phase === "over" ? "Your run is over" : "Get ready";
  return `Target ${target_number} of ${TARGETS}${found.length ? ` · ${found.length} found` : ""}`;
}

/** @param {P.RunUpdate} update @param {P.RunView} view @param {number} index @returns {Frame[]} */
function frames(update, view, index) {
  const current = view.target_number - 1;
  const watchingRace = update.mode === "race" && update.seat === null;
  return (view.matches[index] ?? (index === current ? view.found : [])).map((square) =>
    watchingRace || index < current || (index === current && view.found.includes(square))
      ? { square, kind: "side-0", words: watchingRace ? "match" : "found" }
      : { square, kind: "missed", words: "missed" },
  );
}

/**
 * In seat order while the race runs, and then by time.
 * @param {P.RunUpdate} update
 * @param {P.RunView} view
 */
function drawRacers(update, view) {
  const own = {
    seat: update.seat ?? -1,
    target_number: view.target_number,
    finished: view.phase === "over",
  };
  const racers = update.seat === null ? [...view.rivals] : [own, ...view.rivals];
  const times = update.result?.scores;
  if (times)
    racers.sort(
      (a, b) => (times[a.seat] ?? Number.MAX_VALUE) - (times[b.seat] ?? Number.MAX_VALUE),
    );

  return h(
    "ol.racers",
    { "aria-label": "Racers" },
    racers.map(({ seat, target_number, finished }) => {
      const time = times?.[seat];
      const ending = !times ? "Done" : typeof time === "number" ? stopwatch(time, true) : "Gave up";
      return h(
        "li",
        { key: seat, class: { own: seat === update.seat } },
        nameTag(update.seats[seat]),
        !finished && isAway(update, seat) && h("small.away", "Away"),
        finished
          ? h("strong", ending)
          : h(
              "span.progress",
              { role: "img", "aria-label": `on target ${target_number}` },
              range(TARGETS).map((at) =>
                h("i", { class: { done: at + 1 < target_number, now: at + 1 === target_number } }),
              ),
            ),
      );
    }),
  );
}
