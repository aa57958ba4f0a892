// Draws arrows: the labelled board with frames around its blocks, and a target.

/** @import { Child, Props } from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { range } from "../ui/format.js";

export const ROWS = "ABCDEFGH";
export const COLUMNS = 10;

const CELL = 40;
const MARGIN = 20;
const ARROW = "M0-12 9.5-1H2.7V12h-5.4V-1H-9.5z";
/** @type {Record<string, string>} */
export const POINTING = { N: "up", E: "right", S: "down", W: "left" };

/** Where four squares meet there is room for a mark, so that no frame relies on its colour. */
const MARKS = {
  "side-0": "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "side-1": "M0-6.5 6.5 0 0 6.5-6.5 0z",
  missed: "M0-6 6.5 5h-13z",
  wrong: "M-6-3.5-3.5-6 0-2.5 3.5-6 6-3.5 2.5 0 6 3.5 3.5 6 0 2.5-3.5 6-6 3.5-2.5 0z",
  pending: "",
  aim: "",
};

/**
 * A 2×2 block, by its top-left square. `words` say what it is to a screen reader.
 * @typedef {{ square: string, kind: keyof typeof MARKS, words?: string, key?: number }} Frame
 */

/** @param {number} row @param {number} column */
export const squareAt = (row, column) => `${ROWS[row]}${column + 1}`;

/** @param {string} text @returns {[row: number, column: number] | null} */
export function locate(text) {
  const parts = /^([A-H])(10|[1-9])$/.exec(text.replace(/\s/g, "").toUpperCase());
  return parts && [ROWS.indexOf(parts[1]), Number(parts[2]) - 1];
}

/**
 * @param {string[] | null} board an empty board is drawn for the countdown
 * @param {Frame[]} frames
 * @param {{ cursor: string, handlers: Props }} input the square that Tab stops at, and the events
 */
export function drawBoard(board, frames, { cursor, handlers }) {
  const [aimRow, aimColumn] = locate(frames.find(({ kind }) => kind === "aim")?.square ?? "") ?? [];
  const [width, height] = [COLUMNS * CELL, ROWS.length * CELL];
  const words = new Map(frames.filter((frame) => frame.words).map((f) => [f.square, f.words]));

  /** @param {string} arrow @param {number} row @param {number} column */
  function drawSquare(arrow, row, column) {
    const square = squareAt(row, column);
    const label = [square, POINTING[arrow], words.get(square)].filter(Boolean).join(", ");
    const props = { role: "gridcell", "aria-label": label, "data-square": square };
    return h(
      "g.square",
      { ...props, tabindex: square === cursor ? 0 : -1 },
      h("rect", { x: column * CELL, y: row * CELL, width: CELL, height: CELL, rx: 6 }),
      drawArrow(arrow, row, column),
    );
  }

  return h(
    "svg.arrows",
    { viewBox: `${-MARGIN} ${-MARGIN} ${width + MARGIN + 2} ${height + MARGIN + 2}` },
    h(
      "g",
      { "aria-hidden": true },
      drawPaper(ROWS.length, COLUMNS),
      drawLabels(ROWS.length, COLUMNS, aimRow, aimColumn),
      frames.map((frame) => drawFrame(frame, ROWS.length, COLUMNS)),
    ),
    board &&
      h(
        "g.squares",
        { key: board.join(), role: "grid", "aria-label": "Board", ...handlers },
        board.map((arrows, row) =>
          h(
            "g",
            { role: "row" },
            [...arrows].map((arrow, column) => drawSquare(arrow, row, column)),
          ),
        ),
      ),
  );
}

/**
 * A target, or any small picture of arrows.
 * @param {string[]} rows
 * @param {string} name
 * @param {Frame[]} [frames]
 * @param {boolean} [labelled] with the names of its rows and columns
 */
export function drawBlock(rows, name, frames = [], labelled = false) {
  const [height, width] = [rows.length, rows[0].length];
  const label = `${name}: ${rows.map((row) => [...row].map((a) => POINTING[a]).join(", ")).join("; below, ")}`;
  const edge = labelled ? MARGIN : 2;
  const viewBox = `${-edge} ${-edge} ${width * CELL + edge + 2} ${height * CELL + edge + 2}`;
  return h(
    "svg.block",
    { viewBox, role: "img", "aria-label": label },
    drawPaper(height, width),
    labelled && drawLabels(height, width),
    frames.map((frame) => drawFrame(frame, height, width)),
    rows.map((arrows, row) => [...arrows].map((arrow, column) => drawArrow(arrow, row, column))),
  );
}

/** @param {number} rows @param {number} columns @returns {Child} */
function drawPaper(rows, columns) {
  const [width, height] = [columns * CELL, rows * CELL];
  const lines = [
    ...range(rows - 1).map((row) => `M0 ${(row + 1) * CELL}h${width}`),
    ...range(columns - 1).map((column) => `M${(column + 1) * CELL} 0v${height}`),
  ];
  return [h("rect.paper", { width, height, rx: 8 }), h("path.rules", { d: lines.join("") })];
}

/** @param {number} rows @param {number} columns */
function drawLabels(rows, columns, aimRow = -1, aimColumn = -1) {
  const edge = -MARGIN / 2 - 1;
  return [
    range(rows).map((row) => drawLabel(ROWS[row], edge, (row + 0.5) * CELL, row === aimRow)),
    range(columns).map((at) => drawLabel(at + 1, (at + 0.5) * CELL, edge, at === aimColumn)),
  ];
}

/** @param {string | number} text @param {number} x @param {number} y @param {boolean} aimed */
function drawLabel(text, x, y, aimed) {
  return h("text.label", { x, y, class: { aimed } }, text);
}

/** @param {string} arrow @param {number} row @param {number} column */
function drawArrow(arrow, row, column) {
  const place = `translate(${(column + 0.5) * CELL} ${(row + 0.5) * CELL})`;
  return h("path.arrow", { d: ARROW, transform: `${place} rotate(${"NESW".indexOf(arrow) * 90})` });
}

/** @param {Frame} frame @param {number} rows @param {number} columns */
function drawFrame({ square, kind, key }, rows, columns) {
  const place = locate(square);
  if (!place) return null;
  const [row, column] = place;
  // Neighbours that overlap would share an edge, so every other block is drawn a little smaller.
  const inset = kind === "aim" ? 0.5 : 2 + 2.5 * ((row + column) % 2);
  const [width, height] = [Math.min(2, columns - column), Math.min(2, rows - row)];
  const props = { key: `${square}${key ?? ""}`, "data-block": square };
  return h(
    `g.frame.${kind}`,
    { ...props, transform: `translate(${column * CELL} ${row * CELL})` },
    h("rect", {
      x: inset,
      y: inset,
      width: width * CELL - 2 * inset,
      height: height * CELL - 2 * inset,
      rx: 8,
    }),
    MARKS[kind] &&
      h("path", {
        d: MARKS[kind],
        transform: `translate(${(width * CELL) / 2} ${(height * CELL) / 2})`,
      }),
  );
}
