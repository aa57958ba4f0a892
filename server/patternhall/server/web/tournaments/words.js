// Points and entrants, as a tournament's pages write them.

/** @import * as P from "../protocol.js" */
import { nameTag } from "../ui/names.js";

/**
 * Writes half points as a fraction, such as `2½`. A tie-break can have quarters.
 * @param {number} points
 */
export function halves(points) {
  const fraction = ["", "¼", "½", "¾"][(points % 1) * 4];
  return `${Math.floor(points) || (fraction ? "" : 0)}${fraction}`;
}

/** @param {P.TournamentStanding | undefined} row */
export function entrantTag(row) {
  if (!row) return null;
  const { player, level } = row;
  return nameTag(
    level ? { id: player.id, name: player.name, kind: "ai", connected: true, level } : player,
  );
}
