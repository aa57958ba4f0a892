// A result in words, for a game that has just ended and for the history.

/** @import * as P from "../protocol.js" */
/** @import { Seating, Verdict } from "../registry/catalogue.js" */
import { MODES } from "../registry/catalogue.js";
import { listed, score } from "../ui/format.js";
import { nameInText } from "../ui/names.js";

/** @type {Record<string, string>} */
const HOW_LOST = { resigned: "resigned", abandoned: "left the game", timeout: "ran out of time" };

/** @param {string} reason */
export const howLost = (reason) => HOW_LOST[reason] ?? "forfeited";

/**
 * @param {Seating} game
 * @param {P.Result} result
 * @returns {Verdict}
 */
export function verdict(game, result) {
  const { winners, scores, reason } = result;
  if (reason === "closed" || !scores.length) {
    return { headline: "Closed", detail: "The room was closed before the game could finish." };
  }
  if (reason === "aborted") {
    return { headline: "Aborted", detail: "A player never moved, so nobody wins or loses." };
  }
  return (
    MODES[game.mode]?.verdict?.(game, result) ?? {
      headline: winners.length
        ? whoWins(game, winners)
        : reason === "finished"
          ? "A draw"
          : "Nobody wins",
      detail: duelDetail(game, result),
    }
  );
}

/** @param {Seating} game @param {number[]} winners at least one */
export function whoWins(game, winners) {
  const names = winners.map((seat) => name(game, seat));
  return `${listed(names)} ${names.length > 1 || names[0] === "You" ? "win" : "wins"}`;
}

/** @param {Seating} game @param {P.Result} result */
function duelDetail(game, { winners, scores, reason }) {
  const first = winners[0] ?? 0;
  if (reason === "finished")
    return `${score(scores[first] ?? 0)} to ${score(scores[1 - first] ?? 0)}.`;
  const loser = winners.length ? name(game, 1 - first) : "Both players";
  return `${loser} ${howLost(reason)}.`;
}

/** @param {Seating} game @param {number} seat */
function name(game, seat) {
  return seat === game.seat ? "You" : nameInText(game.seats[seat]);
}

/**
 * Says how a game ended, for the history, where the other players are named beside it.
 * @param {P.PastGame} game
 */
export function outcome(game) {
  const { mode, seat, seats, result } = game;
  if (seats.length === 1 || !result.winners.length) return verdict(game, result).headline;
  return MODES[mode].outcome?.(game) ?? (result.winners.includes(seat) ? "You won" : "You lost");
}
