// The result of a run or a race, in words.

/** @import { Seating, Verdict } from "../catalogue.js" */
/** @import * as P from "../protocol.js" */
import { whoWins } from "../game/verdict.js";
import { stopwatch } from "../ui/format.js";

const UNSOLVED = "The board shows every match.";

/** @param {Seating} _game @param {P.Result} result @returns {Verdict} */
export function runVerdict(_game, { scores: [timeMs], reason }) {
  return timeMs === null
    ? { headline: reason === "timeout" ? "Out of time" : "Given up", detail: UNSOLVED }
    : {
        headline: `Solved in ${stopwatch(timeMs, true)}`,
        detail: "All three targets are cleared.",
      };
}

/** @param {Seating} game @param {P.Result} result @returns {Verdict} */
export function raceVerdict(game, { winners, scores }) {
  if (!winners.length) return { headline: "Nobody finished", detail: UNSOLVED };
  const best = stopwatch(scores[winners[0]] ?? 0, true);
  return { headline: whoWins(game, winners), detail: `The best time was ${best}.` };
}
