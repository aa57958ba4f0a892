// The positions and words of the lesson. tests/web/learning checks every answer against the engine.

import { COLOURS, DESIGNS, symbolOf } from "./symbol.js";

/**
 * A goal is one tile short. Any of the face-up cards `by` completes it on any of the hexes `on`,
 * with the tiles that are `laid`. It `lacks` a symbol.
 * @typedef {{
 *   points: number, hexes: [number, number, number][],
 *   laid?: string[], lacks?: number, by?: number[], on?: string[],
 * }} Goal
 */

/**
 * A step asks for the tile that completes all of `mine` and none of `theirs`. With `burn` it asks
 * for that card to be burned, and with `draft` for a goal. `traps` explain cards by their slots.
 * @typedef {{
 *   title: string, task: string, praise: string, board: Record<string, number>, row: number[],
 *   mine: Goal[], theirs?: Goal[], traps?: Record<number, string>, where?: string,
 *   burn?: { slot: number, next: number }, draft?: { slot: number, goals: Goal[] },
 * }} Position
 */

/** Reads a symbol as the decks write it: "red dots", "any dots", "red/blue dots", "a b|c d". @param {string} text */
const symbol = (text) =>
  text.split("|").reduce((bits, half) => {
    const [colours, designs] = half.split(" ");
    const either = (/** @type {string} */ words, /** @type {string[]} */ all) =>
      words === "any" ? all : words.split("/");
    return bits | symbolOf(either(colours, COLOURS), either(designs, DESIGNS));
  }, 0);

/** @param {string} names */
const cards = (names) => names.split(", ").map(symbol);

/** @param {Record<string, string>} tiles */
const board = (tiles) =>
  Object.fromEntries(Object.entries(tiles).map(([hex, name]) => [hex, symbol(name)]));

/** A goal whose hexes lie in a row, or with a bend before the third. @param {string} names @returns {Goal} */
function goal(names, bent = false) {
  const symbols = cards(names);
  return {
    points: symbols.length === 2 ? 3 : 6,
    hexes: symbols.map((each, at) => (bent && at === 2 ? [1, 1, each] : [at, 0, each])),
  };
}

/** A goal of two hexes whose first is on the centre. @param {string} names @param {number[]} by @returns {Goal} */
const besideCentre = (names, by) => ({
  ...goal(names),
  laid: ["C3"],
  lacks: cards(names)[1],
  by,
  on: ["B2", "B3", "C2", "C4", "D2", "D3"],
});

/** @type {Position[]} */
export const POSITIONS = [
  {
    title: "Complete a goal",
    task: "My goals shows two tiles side by side. One is on the board. Choose the other, then a hex next to it, then Place tile.",
    praise: "A goal scores once, as soon as its tiles are on the board. It may lie anywhere.",
    board: board({ C3: "blue triangles" }),
    row: cards("red stripes, yellow dots, green dots, blue stripes, red triangles, green stripes"),
    mine: [besideCentre("blue triangles, green dots", [2])],
  },
  {
    title: "Rotated and mirrored",
    task: "A goal counts rotated, and mirrored too. This one bends at the yellow tile. Complete it.",
    praise: "That is your goal’s mirror image, and here it counts. Only the shape must be kept.",
    board: board({ B2: "green stripes", C3: "yellow dots", D2: "blue dots" }),
    row: cards("blue stripes, red triangles, yellow stripes, green dots, red dots, blue dots"),
    mine: [
      {
        ...goal("green stripes, yellow dots, red triangles", true),
        laid: ["B2", "C3"],
        lacks: symbol("red triangles"),
        by: [1],
        on: ["C4"],
      },
    ],
    where: "It must touch the yellow tile and make a wide bend: no straight line, and no triangle.",
  },
  {
    title: "Any colour",
    task: "A black-and-white tile is its design in every colour. Complete your goal with one.",
    praise: "Black-and-white dots count as yellow dots here, and as any other dots elsewhere.",
    board: board({ C3: "red stripes" }),
    row: cards("any stripes, blue dots, yellow triangles, any dots, green dots, any triangles"),
    mine: [besideCentre("red stripes, yellow dots", [3])],
  },
  {
    title: "Any design",
    task: "A small pinwheel is its colour in every design. Complete your goal with one.",
    praise: "The yellow pinwheel counts as triangles, dots or stripes, as long as they are yellow.",
    board: board({ C3: "green stripes" }),
    row: cards("red any, yellow dots, blue triangles, green any, yellow any, any dots"),
    mine: [besideCentre("green stripes, yellow triangles", [4])],
  },
  {
    title: "Paired tiles",
    task: "A tile that is cut in two is either half, just as it is. Which one has red stripes?",
    praise: "One half is red stripes. A paired tile never swaps its colours and designs.",
    board: board({ C3: "yellow dots" }),
    row: cards(
      "red dots|blue stripes, green dots, green stripes|red triangles, blue any, red dots, yellow dots|red stripes",
    ),
    mine: [besideCentre("yellow dots, red stripes", [5])],
    traps: {
      0: "That is red dots or blue stripes. The halves do not swap, so it is not red stripes.",
      2: "That is green stripes or red triangles. The halves do not swap, so it is not red stripes.",
    },
  },
  {
    title: "Mixed tiles",
    task: "With a band across its middle, a tile is either colour with either design. Which one can be blue stripes?",
    praise: "Two colours and two designs make four tiles in one. Goals use these symbols too.",
    board: board({ C3: "red dots" }),
    row: cards(
      "red/blue triangles/dots, red/blue dots/stripes, yellow dots|red stripes, yellow/green dots/stripes, blue dots, red any",
    ),
    mine: [besideCentre("red dots, blue stripes", [1])],
  },
  {
    title: "The wild",
    task: "The full pinwheel is everything, even two things at once. Complete both goals with one tile.",
    praise:
      "It is green dots in one goal and blue stripes in the other. Every flexible tile stays flexible.",
    board: board({ C2: "blue triangles", C4: "red dots" }),
    row: cards("green dots, yellow any, blue stripes, red triangles, any any, yellow stripes"),
    mine: [
      {
        ...besideCentre("blue triangles, green dots", [0, 4]),
        laid: ["C2"],
        on: ["B1", "B2", "C1", "C3", "D1", "D2"],
      },
      {
        ...besideCentre("red dots, blue stripes", [2, 4]),
        laid: ["C4"],
        on: ["B3", "B4", "C3", "C5", "D3", "D4"],
      },
    ],
  },
  {
    title: "Every tile counts for both",
    task: "Your tile can score for your rival. Look at Opponent’s goals, then complete yours without completing theirs.",
    praise: "On B2, the same tile would have given your rival 6 points.",
    board: board({ A1: "green stripes", B1: "red triangles", B3: "green triangles" }),
    row: cards("blue dots, red stripes, green dots, yellow triangles, red dots, blue stripes"),
    mine: [
      { ...besideCentre("green stripes, yellow triangles", [3]), laid: ["A1"], on: ["A2", "B2"] },
    ],
    theirs: [
      {
        ...goal("red triangles, yellow triangles, green triangles"),
        laid: ["B1", "B3"],
        by: [3],
        on: ["B2"],
      },
    ],
  },
  {
    title: "Burn a tile",
    task: "Before you place, you may burn one face-up tile. Look at Opponent’s goals, and burn the tile that they need.",
    praise: "It has left the game, and a new tile has come. You would still place one this turn.",
    board: board({ C3: "yellow dots" }),
    row: cards("blue triangles, red dots, green stripes, yellow stripes, red stripes, blue dots"),
    mine: [goal("blue triangles, green dots")],
    theirs: [besideCentre("yellow dots, red stripes", [4])],
    burn: { slot: 4, next: symbol("green triangles") },
  },
  {
    title: "The draft",
    task: "A game begins by choosing goals. Take the one that needs only the centre tile and one face-up tile, both shown below.",
    praise:
      "Good goals fit the tiles that are there, and each other. One drawn face down stays your secret.",
    board: board({ C3: "yellow dots" }),
    row: cards("green dots, red stripes, blue dots, yellow stripes, red dots, green triangles"),
    mine: [],
    draft: {
      slot: 4,
      goals: [
        goal("blue triangles, green dots"),
        goal("red triangles, yellow triangles, green triangles"),
        goal("green stripes, yellow triangles"),
        goal("green stripes, yellow dots, red triangles", true),
        goal("yellow dots, red stripes"),
        goal("red dots, blue stripes"),
      ],
    },
  },
];

export const CLOSING = [
  `In a duel you draft six goals each, and then place tiles in turn. When the board is full, the
  higher score wins.`,
  "If no face-up tile suits you, draw one face down. You must then place it.",
];
