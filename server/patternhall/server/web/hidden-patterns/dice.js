// The dice that decide who starts (H9).

/** @import * as P from "../protocol.js" */
import { sideOf, sides } from "../game/frame.js";
import { h } from "../ui/dom.js";
import { who } from "../ui/names.js";

/** The pips of each face, as places on a 3×3 grid. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {P.ShowUpdate} update @param {number[][]} dice every roll, the deciding one last */
export function drawDice(update, dice) {
  const last = dice[dice.length - 1];
  const starter = last[0] > last[1] ? 0 : 1;
  const ties = dice.slice(0, -1).map(([face]) => `${face}–${face}`);
  return h(
    "div.dice",
    sides(update).map((seat) => drawDie(last[seat], who(update, seat), sideOf(update, seat))),
    h(
      "p",
      h("strong", `${who(update, starter)} ${starter === update.seat ? "start" : "starts"}`),
      ties.length > 0 && h("small", ` after a tie (${ties.join(", ")})`),
    ),
  );
}

/** @param {number} face @param {string} roller @param {string} side */
function drawDie(face, roller, side) {
  return h(
    `svg.die.${side}`,
    { viewBox: "0 0 40 40", role: "img", "aria-label": `${roller} rolled ${face}` },
    h("rect", { width: 40, height: 40, rx: 9 }),
    PIPS[face - 1].map((at) =>
      h("circle", { cx: 10.5 + 9.5 * (at % 3), cy: 10.5 + 9.5 * Math.floor(at / 3), r: 3.4 }),
    ),
  );
}
