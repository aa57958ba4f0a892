// A result in words, for a game that has just ended and for the history.

/** @import * as P from "../protocol.js" */
import { MODES, seatName } from "../catalogue.js";
import { count, listed, score, stopwatch } from "../ui/format.js";

/** @typedef {{ mode: string, seat: number | null, seats: (P.Seat | null)[] }} Sitting */

/** @type {Record<string, string>} */
const HOW_LOST = { resigned: "resigned", abandoned: "left the game", timeout: "ran out of time" };

/** @param {string} reason */
export const howLost = (reason) => HOW_LOST[reason] ?? "forfeited";

/**
 * @param {Sitting} game
 * @param {P.Result} result
 * @returns {{ headline: string, detail: string }}
 */
export function verdict(game, result) {
  const { winners, scores, reason } = result;
  if (reason === "closed" || !scores.length) {
    return { headline: "Closed", detail: "The room was closed before the game could finish." };
  }
  if (game.mode === "high-score") {
    return { headline: count(scores[0] ?? 0, "point"), detail: "The best attempt at this deal." };
  }
  if (MODES[game.mode]?.seats === 1) {
    return scores[0] === null
      ? {
          headline: reason === "timeout" ? "Out of time" : "Given up",
          detail: "The board shows every match.",
        }
      : {
          headline: `Solved in ${stopwatch(scores[0], true)}`,
          detail: "All three targets are cleared.",
        };
  }
  const names = winners.map((seat) => name(game, seat));
  const wins = names.length > 1 || names[0] === "You" ? "win" : "wins";
  const headline = names.length ? `${listed(names)} ${wins}` : "";
  if (game.mode !== "race") {
    return {
      headline: headline || (reason === "finished" ? "A draw" : "Nobody wins"),
      detail: duelDetail(game, result),
    };
  }
  return headline
    ? { headline, detail: `The best time was ${stopwatch(scores[winners[0]] ?? 0, true)}.` }
    : { headline: "Nobody finished", detail: "The board shows every match." };
}

/** @param {Sitting} game @param {P.Result} result */
function duelDetail(game, { winners, scores, reason }) {
  const first = winners[0] ?? 0;
  if (reason === "finished")
    return `${score(scores[first] ?? 0)} to ${score(scores[1 - first] ?? 0)}.`;
  const loser = winners.length ? name(game, 1 - first) : "Both players";
  return `${loser} ${howLost(reason)}.`;
}

/** @param {Sitting} game @param {number} seat */
function name(game, seat) {
  return seat === game.seat ? "You" : `\u2068${seatName(game.seats[seat])}\u2069`;
}
