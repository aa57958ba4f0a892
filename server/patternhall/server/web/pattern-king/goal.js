// A goal card: its hexes as a little layout, and the same in words.

/** @import * as P from "../protocol.js" */
import { h } from "../ui/dom.js";
import { range } from "../ui/format.js";
import { PITCH, centre, moveTo } from "./hexes.js";
import { drawSymbol, symbolName } from "./symbol.js";

/** @type {Record<string, string>} */
const BEARINGS = {
  "1,0": "right of",
  "-1,0": "left of",
  "0,1": "below right of",
  "-1,1": "below left of",
  "1,-1": "above right of",
  "0,-1": "above left of",
};

/**
 * Turns a goal so that it lies flattest. Any turn of a goal is the same goal, so a card shows the
 * flattest.
 * @param {P.Goal["hexes"]} hexes
 */
function flattest(hexes) {
  let turned = hexes.map(([q, r, symbol]) => ({ q, r, symbol }));
  const height = (/** @type {typeof turned} */ layout) => spread(layout.map(({ r }) => r)).size;
  let best = turned;
  for (const _ of range(2)) {
    turned = turned.map(({ q, r, symbol }) => ({ q: -r, r: q + r, symbol }));
    if (height(turned) < height(best)) best = turned;
  }
  return best;
}

/** @param {number[]} values */
function spread(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, size: high - low };
}

/** @param {Pick<P.Goal, "hexes">} goal */
export function drawLayout({ hexes }) {
  const layout = flattest(hexes);
  const centres = layout.map(({ q, r }) => centre(q, r));
  const [across, down] = [spread(centres.map(({ x }) => x)), spread(centres.map(({ y }) => y))];
  // Small goals get the room of larger ones, so that hexes have one size from card to card.
  const width = Math.max(across.size, 2 * PITCH) + 94;
  const height = Math.max(down.size, 0.87 * PITCH) + 106;
  const viewBox = `${across.middle - width / 2} ${down.middle - height / 2} ${width} ${height}`;
  return h(
    "svg.layout",
    { viewBox, "aria-hidden": true },
    layout.map((hex) => h("g", { transform: moveTo(hex) }, drawSymbol(hex.symbol))),
  );
}

/** @param {P.Goal} goal */
export function drawGoalFace(goal) {
  return [
    drawLayout(goal),
    h("span.points", { "aria-hidden": true }, goal.points),
    h("span.unseen", goalWords(goal)),
  ];
}

/** @param {P.Goal} goal */
export function goalWords({ hexes, points }) {
  const layout = flattest(hexes);
  const parts = layout.map((hex, index) => {
    const bearings = layout
      .slice(0, index)
      .map(({ q, r }) => BEARINGS[`${hex.q - q},${hex.r - r}`]);
    const anchor = bearings.findLastIndex(Boolean);
    const where =
      anchor < 0
        ? ""
        : `, ${bearings[anchor]} ${anchor === index - 1 ? "that" : `hex ${anchor + 1}`}`;
    return symbolName(hex.symbol) + where;
  });
  return `${points} points: ${parts.join("; ")}`;
}
