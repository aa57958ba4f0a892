// The picture of Pattern King on the home page, made of its own tiles.

import { h } from "../ui/dom.js";
import { range } from "../ui/format.js";
import { moveTo } from "./hexes.js";
import { COLOURS, DESIGNS, HEX, drawSymbol, plain, symbolOf } from "./symbol.js";

/** @type {Record<string, number>} */
const TILES = {
  "-1,-1": plain("green stripes"),
  "0,-1": symbolOf(COLOURS, ["dots"]),
  "2,-1": plain("red triangles"),
  "-2,0": symbolOf(["blue"], DESIGNS),
  "-1,0": plain("yellow dots"),
  "0,0": symbolOf(COLOURS, DESIGNS),
  "1,0": plain("red dots") | plain("blue stripes"),
  "2,0": plain("green dots"),
  "-2,1": plain("red stripes"),
  "0,1": plain("blue triangles"),
  "1,1": symbolOf(["yellow", "green"], ["triangles", "stripes"]),
};

export function drawMosaic() {
  const hexes = range(5).flatMap((row) =>
    range(13).map((column) => ({ q: column - 6, r: row - 2 })),
  );
  return h(
    "svg",
    { viewBox: "-340 -150 680 300", preserveAspectRatio: "xMidYMid slice" },
    hexes.map((hex) => {
      const tile = TILES[`${hex.q},${hex.r}`];
      return h(
        "g",
        { transform: moveTo(hex) },
        tile ? drawSymbol(tile) : h("path.socket", { d: HEX }),
      );
    }),
  );
}
