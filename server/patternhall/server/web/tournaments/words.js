// Places, points and entrants, as a tournament's pages write them.

/** @import * as P from "../protocol.js" */
import { nameTag } from "../names.js";

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th", zero: "th", many: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${ENDINGS[ordinals.select(rank)]}`;

/** `2½`. @param {number} points */
export const halves = (points) => String(points).replace(/^0\.5$|\.5$/, "½");

/** @param {P.TournamentStanding | undefined} row */
export function entrantTag(row) {
  if (!row) return null;
  const { player, level } = row;
  return nameTag(
    level ? { id: player.id, name: player.name, kind: "ai", connected: true, level } : player,
  );
}
