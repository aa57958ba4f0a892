// Points and entrants, as a tournament's pages write them.

/** @import * as P from "../protocol.js" */
import { to } from "../registry/routes.js";
import { h } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";

/**
 * Writes half points as a fraction, such as `2½`. A tie-break can have quarters.
 * @param {number} points
 */
export function halves(points) {
  const fraction = ["", "¼", "½", "¾"][(points % 1) * 4];
  return `${Math.floor(points) || (fraction ? "" : 0)}${fraction}`;
}

/**
 * An entrant as `names.js` takes them. The AI is a seat, so that it has its level and badge.
 * @param {{ player: P.Player, level?: string | null } | undefined} row
 * @returns {P.Seat | P.Player | null}
 */
export function seatOf(row) {
  if (!row) return null;
  const { player, level } = row;
  return level ? { id: player.id, name: player.name, kind: "ai", connected: true, level } : player;
}

/** @param {Parameters<typeof seatOf>[0]} row */
export const entrantTag = (row) => (row ? nameTag(seatOf(row)) : null);

/** An entrant's name, which leads to their page. @param {NonNullable<Parameters<typeof seatOf>[0]>} row */
export const entrantLink = (row) =>
  row.level ? entrantTag(row) : h("a", { href: to("player", row.player.id) }, entrantTag(row));

/** Whether a newcomer can still enter. @param {P.TournamentListing} about */
export function isOpen({ status, format, round, rounds, chosen_rounds }) {
  const moreRounds = round !== rounds || (round === 1 && !chosen_rounds);
  return status === "waiting" || (status === "playing" && format === "swiss" && moreRounds);
}
