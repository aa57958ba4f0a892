// The result of a run or a race, in words.

/** @import * as P from "../protocol.js" */
/** @import { Seating, Verdict } from "../registry/catalogue.js" */
import { whoWins } from "../game/verdict.js";
import { ordinal, stopwatch } from "../ui/format.js";
import { endingOf, endingWords, placeOf } from "./endings.js";

const UNSOLVED = "The board shows every match.";

/** @param {Seating} _game @param {P.Result} result @returns {Verdict} */
export function runVerdict(_game, result) {
  const [timeMs] = result.scores;
  return timeMs === null
    ? { headline: endingWords(endingOf(result, 0)).label, detail: UNSOLVED }
    : {
        headline: `Solved in ${stopwatch(timeMs, true)}`,
        detail: "All three targets are cleared.",
      };
}

/** @param {Seating} game @param {P.Result} result @returns {Verdict} */
export function raceVerdict(game, result) {
  const { winners, scores } = result;
  if (!winners.length) return { headline: "Nobody finished", detail: UNSOLVED };
  const best = `The best time was ${stopwatch(scores[winners[0]] ?? 0, true)}.`;
  const headline = whoWins(game, winners);
  if (game.seat === null || winners.includes(game.seat)) return { headline, detail: best };
  const time = scores[game.seat];
  const own =
    time === null
      ? endingWords(endingOf(result, game.seat)).you
      : `came ${placeWords(scores, time)}`;
  return { headline, detail: `${best} You ${own}.` };
}

/** @param {P.PastGame} game */
export function raceOutcome({ seat, result }) {
  const time = result.scores[seat];
  if (time === null) return `You ${endingWords(endingOf(result, seat)).you} in a race`;
  return `${placeWords(result.scores, time)} in ${stopwatch(time, true)}`;
}

/** @param {(number | null)[]} times @param {number} time */
const placeWords = (times, time) => `${ordinal(placeOf(times, time))} of ${times.length}`;
