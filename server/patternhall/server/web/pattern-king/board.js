// Draws the board of 19 hexes, with the last move, a selection, advice and a goal's light.

import { h } from "../ui/dom.js";
import { activates } from "../ui/keys.js";
import { CELLS, moveTo } from "./hexes.js";
import { HEX, drawSymbol, symbolName } from "./symbol.js";

/**
 * `chosen` is a cell with the tile that would go there, if there is one yet. `advised` is the AI's
 * cell. A new `light.key` starts the light afresh.
 * @typedef {{
 *   board: number[],
 *   last?: { cell: number, side: string } | null,
 *   chosen?: { cell: number, tile: number | null } | null,
 *   advised?: number | null,
 *   light?: { cells: number[], key: number } | null,
 *   cursor?: number,
 *   choose?: ((cell: number) => void) | null,
 * }} BoardState
 */

/** @param {BoardState} state */
export function drawBoard({ board, last, chosen, advised, light, cursor, choose }) {
  /** @param {number} cell @param {string} kind */
  const ring = (cell, kind) =>
    h(`path.ring.${kind}`, {
      key: cell,
      d: HEX,
      transform: moveTo(CELLS[cell]),
      "data-ring": cell,
    });

  /** @param {number} tile @param {number} cell */
  function drawCell(tile, cell) {
    const selected = chosen?.cell === cell;
    const words = [
      CELLS[cell].name,
      tile ? symbolName(tile) : "empty",
      last?.cell === cell && "last move",
    ];
    const open = Boolean(choose) && !tile;
    return h(
      "g.cell",
      {
        transform: moveTo(CELLS[cell]),
        role: "button",
        tabindex: cell === cursor ? 0 : -1,
        "data-cell": cell,
        "aria-label": words.filter(Boolean).join(", "),
        "aria-pressed": selected,
        "aria-disabled": !open,
        onclick: () => choose?.(cell),
        onkeydown(event) {
          if (!activates(event)) return;
          event.preventDefault();
          if (open && !event.repeat) choose?.(cell);
        },
      },
      h("path.socket", { d: HEX }),
      tile
        ? h("g.placed", drawSymbol(tile))
        : selected && chosen.tile
          ? h("g.ghost", drawSymbol(chosen.tile))
          : h("text.label", CELLS[cell].name),
      h("path.focus", { d: HEX }),
    );
  }

  return h(
    "svg.hexes",
    { viewBox: "-238 -220 476 440", role: "group", "aria-label": "Board" },
    board.map(drawCell),
    h(
      "g.rings",
      { "aria-hidden": true },
      last &&
        h(
          `g.last.${last.side}`,
          { transform: moveTo(CELLS[last.cell]) },
          h("path.ring", { d: HEX }),
          h("circle", { cx: 40, cy: -23, r: 9 }),
        ),
      typeof advised === "number" && ring(advised, "advised"),
      chosen && ring(chosen.cell, "chosen"),
      light &&
        h(
          "g.light",
          { key: light.key },
          board.map((_, cell) => !light.cells.includes(cell) && ring(cell, "veil")),
          light.cells.map((cell) => ring(cell, "halo")),
          light.cells.map((cell) => ring(cell, "lit")),
        ),
    ),
  );
}
