// The board of the attempt that gave a finished High Score its result (K17).

/** @import * as P from "../protocol.js" */
import { request } from "../wire/connection.js";

/** A burn, a draw and a placement for each of 19 hexes. */
const LONGEST_ATTEMPT = 57;

/**
 * The final view, with that attempt's tiles, goals and score in place of the last one's.
 * @param {string} room
 * @param {P.KingView} final
 * @param {AbortSignal} signal
 * @returns {Promise<P.KingView>}
 */
export async function bestAttempt(room, final, signal) {
  /** @param {number} start @param {number} limit */
  async function read(start, limit) {
    const { steps, total } = await request("replay", { room, seat: 0, start, limit }, signal);
    return { total, views: /** @type {P.KingStep[]} */ (steps).map(({ view }) => view) };
  }

  // A game may have a thousand attempts. Its best never falls, so halving finds where it was made.
  let [low, high] = [0, (await read(0, 1)).total - 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const { views } = await read(middle, 1);
    if (views[0].best === final.best) high = middle;
    else low = middle + 1;
  }
  const { views } = await read(low, LONGEST_ATTEMPT);
  const { board, goals, scores, last } =
    views.findLast(({ restarts }) => restarts === views[0].restarts) ?? final;
  return { ...final, board, goals, scores, last };
}
