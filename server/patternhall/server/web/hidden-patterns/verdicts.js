// The result of a run or a race, in words.

/** @import * as P from "../protocol.js" */
/** @import { Seating, Verdict } from "../registry/catalogue.js" */
import { whoWins } from "../game/verdict.js";
import { ordinal, stopwatch } from "../ui/format.js";
import { placeOf } from "./racers.js";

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
  const best = `The best time was ${stopwatch(scores[winners[0]] ?? 0, true)}.`;
  const time = game.seat === null || winners.includes(game.seat) ? null : scores[game.seat];
  const place = time === null ? "" : ` You came ${placeWords(scores, time)}.`;
  return { headline: whoWins(game, winners), detail: best + place };
}

/** @param {P.PastGame} game */
export function raceOutcome({ seat, result: { scores } }) {
  const time = scores[seat];
  return time === null ? "Given up" : `${placeWords(scores, time)} in ${stopwatch(time, true)}`;
}

/** @param {(number | null)[]} times @param {number} time */
const placeWords = (times, time) => `${ordinal(placeOf(times, time))} of ${times.length}`;
