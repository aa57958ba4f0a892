// Reads a symbol's 12 bits as one of K1's six kinds, and draws and names it.
//
// A hex is drawn about the origin, point up, with a radius of 50.

/** @import { Child, Shape } from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { listed, range } from "../ui/format.js";

export const COLOURS = ["blue", "green", "yellow", "red"];
export const DESIGNS = ["triangles", "dots", "stripes"];
export const HEX = "M0-50 43.3-25v50L0 50-43.3 25v-50z";

const LEFT_HALF = "M0-50v100L-43.3 25v-50z";
const RIGHT_HALF = "M0-50v100L43.3 25v-50z";
const TOP_HALF = "M-43.3 0v-25L0-50 43.3-25V0z";
const BOTTOM_HALF = "M-43.3 0v25L0 50 43.3 25V0z";

const dot = (/** @type {number} */ x, /** @type {number} */ y, r = 11) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const triangle = (/** @type {number} */ x, /** @type {number} */ y) =>
  `M${x} ${y - 13}l14.5 25h-29z`;
const stripe = (/** @type {number} */ y, /** @type {number} */ reach) =>
  `M${-reach} ${y - 5}h${2 * reach}v10H${-reach}z`;

/** Each design as it fills a whole hex, and as it fits in one half. */
const WHOLE = [
  triangle(0, -19) + triangle(-17, 10) + triangle(17, 10),
  dot(-14.5, -14.5) + dot(14.5, -14.5) + dot(-14.5, 14.5) + dot(14.5, 14.5),
  stripe(-19, 29) + stripe(0, 29) + stripe(19, 29),
];
const HALF = [
  triangle(0, -14) + triangle(0, 13),
  dot(0, -13.5, 10.5) + dot(0, 13.5, 10.5),
  stripe(-17, 13) + stripe(0, 13) + stripe(17, 13),
];
const IN_BAND = [
  "M0-14l15 27h-30z",
  dot(0, 0, 12.5),
  "M-13-13h26v6h-26zM-13-3h26v6h-26zM-13 7h26v6h-26z",
];

/** Drawn as strokes, so that they look the same in every font. @type {Record<string, string>} */
const INITIALS = {
  blue: "M-6 0h6.5a5 5 0 0 0 0-10H-6v20h7.5a5 5 0 0 0 0-10z",
  green: "M6.5-7.5A9 10 0 1 0 9 1.5H2",
  yellow: "M-8-10 0 1l8-11M0 1v9",
  red: "M-6 10v-20h6a5.5 5.5 0 0 1 0 11h-6h5.5l8 9",
};

/** @param {string[]} colours @param {string[]} designs */
export function symbolOf(colours, designs) {
  const bits = colours.flatMap((c) =>
    designs.map((d) => 3 * COLOURS.indexOf(c) + DESIGNS.indexOf(d)),
  );
  return bits.reduce((symbol, bit) => symbol | (1 << bit), 0);
}

/** @param {string} name such as "red dots" */
export const plain = (name) => symbolOf([name.split(" ")[0]], [name.split(" ")[1]]);

/** @param {number} symbol */
function read(symbol) {
  const pairs = range(12)
    .filter((bit) => symbol & (1 << bit))
    .map((bit) => ({ colour: COLOURS[Math.floor(bit / 3)], design: bit % 3 }));
  const colours = [...new Set(pairs.map((pair) => pair.colour))];
  const designs = [...new Set(pairs.map((pair) => pair.design))].sort();
  const [anyColour, anyDesign] = [
    colours.length === COLOURS.length,
    designs.length === DESIGNS.length,
  ];
  const kind =
    pairs.length === 12
      ? "wild"
      : pairs.length === 1
        ? "plain"
        : pairs.length === 2 || pairs.length < colours.length * designs.length
          ? "paired"
          : anyColour && designs.length === 1
            ? "any-colour"
            : anyDesign && colours.length === 1
              ? "any-design"
              : "mixed";
  return { kind, pairs, colours, designs };
}

/** @param {number} symbol */
export function symbolName(symbol) {
  const { kind, pairs, colours, designs } = read(symbol);
  const either = (/** @type {string[]} */ words) => listed(words, "disjunction");
  if (kind === "wild") return "wild";
  if (kind === "any-colour") return `${DESIGNS[designs[0]]} in any colour`;
  if (kind === "any-design") return `${colours[0]} in any design`;
  if (kind === "mixed") return `${either(colours)} with ${either(designs.map((d) => DESIGNS[d]))}`;
  return either(pairs.map(({ colour, design }) => `${colour} ${DESIGNS[design]}`));
}

/** @type {Map<number, Shape>} */
const drawn = new Map();

/** @param {number} symbol */
export function drawSymbol(symbol) {
  let shape = drawn.get(symbol);
  if (!shape) {
    const parts = read(symbol);
    shape = h(`g.symbol.${parts.kind}`, drawFace(parts), h("path.rim", { d: HEX }));
    drawn.set(symbol, shape);
  }
  return shape;
}

/** A symbol on its own. @param {number} symbol */
export function drawTile(symbol) {
  const label = { role: "img", "aria-label": symbolName(symbol) };
  return h("svg.tile", { viewBox: "-46 -53 92 106", ...label }, drawSymbol(symbol));
}

/** @param {ReturnType<typeof read>} parts @returns {Child} */
function drawFace({ kind, pairs, colours, designs }) {
  switch (kind) {
    case "plain":
    case "any-design": {
      const d = kind === "plain" ? WHOLE[designs[0]] : pinwheel(31);
      return ground(colours[0], HEX, h("path.design.whole", { d }), mark(colours[0], 0, -28));
    }
    case "any-colour":
      return [
        ground("black", HEX),
        ground(
          "white",
          dot(0, 0, 36),
          h("path.design", { d: WHOLE[designs[0]], transform: "scale(.8)" }),
        ),
      ];
    case "paired":
      return [
        pairs.slice(0, 2).map(({ colour, design }, side) => {
          const x = side ? 23 : -23;
          const within = h(
            "g",
            { transform: `translate(${x})` },
            h("path.design.half", { d: HALF[design] }),
          );
          return ground(colour, side ? RIGHT_HALF : LEFT_HALF, within, mark(colour, x * 0.78, -21));
        }),
        h("path.seam", { d: "M0-49v98" }),
      ];
    case "mixed":
      return [
        ground(colours[0], TOP_HALF, mark(colours[0], 0, -31.5)),
        ground(
          colours[colours.length - 1],
          BOTTOM_HALF,
          mark(colours[colours.length - 1], 0, 31.5),
        ),
        ground(
          "white",
          "M-18-18a18 18 0 0 0 0 36h36a18 18 0 0 0 0-36z",
          designs.map((design, at) =>
            h("path.design", {
              d: IN_BAND[design],
              transform: `translate(${at ? 15.5 : -15.5}) scale(.92)`,
            }),
          ),
        ),
      ];
    default:
      return [ground("white", HEX), h("path.blades", { d: wildBlades() })];
  }
}

/** @param {string} colour @param {string} d @param {...Child} content */
function ground(colour, d, ...content) {
  return h(`g.${colour}`, h("path.ground", { d }), content);
}

/**
 * The colour's initial, which the style sheet shows if the player asked for marks.
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 */
function mark(colour, x, y) {
  return h("path.mark", { d: INITIALS[colour], transform: `translate(${x} ${y})` });
}

/** @param {number} radius @param {number} degrees clockwise from the top */
function point(radius, degrees) {
  const angle = (degrees * Math.PI) / 180;
  return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
}

/** @param {number} radius */
function pinwheel(radius) {
  return range(4)
    .map((at) => `M0 0L${point(radius, 90 * at)}L${point(radius * 0.74, 90 * at + 48)}z`)
    .join("");
}

function wildBlades() {
  return range(6)
    .map((at) => `M0 0L${point(50, 60 * at)}L${point(43.3, 60 * at + 30)}z`)
    .join("");
}
