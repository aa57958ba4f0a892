// The geometry of hexes, and the names of the board's 19 (K7).

import { range } from "../ui/format.js";

const RADIUS = 2;
/** From the middle of one hex to that of the next in its row, with a gap between them. */
export const PITCH = 93;

/** The board's cells in reading order. A name is its row's letter and its place in the row. */
export const CELLS = range(2 * RADIUS + 1).flatMap((row) => {
  const r = row - RADIUS;
  const first = Math.max(-RADIUS, -RADIUS - r);
  return range(2 * RADIUS + 1 - Math.abs(r)).map((at) => ({
    q: first + at,
    r,
    name: `${"ABCDE"[row]}${at + 1}`,
  }));
});

/** @param {number} q @param {number} r */
export const centre = (q, r) => ({ x: PITCH * (q + r / 2), y: (PITCH * r * Math.sqrt(3)) / 2 });

/** @param {{ q: number, r: number }} hex */
export function moveTo({ q, r }) {
  const { x, y } = centre(q, r);
  return `translate(${x.toFixed(1)} ${y.toFixed(1)})`;
}

/**
 * The cell that an arrow key leads to. Up and down lean opposite ways, so each undoes the other.
 * @param {number} cell
 * @param {[right: number, down: number]} step
 */
export function neighbour(cell, [right, down]) {
  const { q, r } = CELLS[cell];
  const columns = down ? [q, q - down] : [q + right];
  const found = columns.map((column) =>
    CELLS.findIndex((other) => other.q === column && other.r === r + down),
  );
  return found.find((index) => index >= 0) ?? cell;
}
