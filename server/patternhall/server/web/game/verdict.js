// A result in words, for a game that has just ended and for the history.

/** @import * as P from "../protocol.js" */
/** @import { Seating, Verdict } from "../registry/catalogue.js" */
import { MODES } from "../registry/catalogue.js";
import { listed, score } from "../ui/format.js";
import { nameInText } from "../ui/names.js";

/** @type {Record<string, string>} */
const HOW_LOST = {
  resigned: "resigned",
  abandoned: "left the game",
  left: "left the game",
  timeout: "ran out of time",
  absent: "never came",
  idle: "never moved",
  stopped: "had the game ended by a moderator",
};

/** @param {string} reason a result's, or one of its endings */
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
  if (reason === "stalled") {
    return { headline: "Nobody wins", detail: "The game was ended after 14 days without a move." };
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
function duelDetail(game, { winners, scores, reason, endings }) {
  const first = winners[0] ?? 0;
  if (reason === "finished")
    return `${score(scores[first] ?? 0)} to ${score(scores[1 - first] ?? 0)}.`;
  const how = (/** @type {number} */ seat) => howLost(endings?.[seat] ?? reason);
  if (!winners.length && how(0) === how(1)) return `Both players ${how(0)}.`;
  const losers = winners.length ? [1 - first] : [0, 1];
  return losers.map((seat) => `${name(game, seat)} ${how(seat)}.`).join(" ");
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
  if (seats.length === 1) return verdict(game, result).headline;
  if (result.reason === "closed") return "A closed game";
  if (result.reason === "aborted") return "An aborted game";
  const told = MODES[mode].outcome?.(game);
  if (told) return told;
  if (result.winners.length) return result.winners.includes(seat) ? "You won" : "You lost";
  return result.reason === "finished" ? "A draw" : "An abandoned game";
}

/** Says why a game that would be rated is not. @param {P.Update} update */
export function whyUnrated({ unrated, result }) {
  if (unrated === "daily_limit") return "Not rated: you two have had three rated games today.";
  if (unrated === "outage") return "Not rated, as most entrants were cut off.";
  return unrated && (result?.winners.length ? "Not rated, as a player never moved." : "Not rated.");
}
