// How to play Pattern King, with every kind of symbol and what it matches (K22).

import { drawFigure, drawKeys, drawLevels, drawTopic } from "../game/help.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { drawLayout } from "./goal.js";
import { marksToggle } from "./settings.js";
import { COLOURS, DESIGNS, drawTile, plain, symbolOf } from "./symbol.js";

const PAIRS = COLOURS.flatMap((colour) => DESIGNS.map((design) => symbolOf([colour], [design])));

/**
 * Each kind, with the near misses that are worth a look.
 * @type {[string, number, string, string[]][]}
 */
const KINDS = [
  ["Plain", plain("blue triangles"), "One colour with one design.", ["blue dots", "red triangles"]],
  [
    "Any colour",
    symbolOf(COLOURS, ["dots"]),
    "Black and white: its design, in all four colours.",
    ["blue stripes", "yellow triangles"],
  ],
  [
    "Any design",
    symbolOf(["red"], DESIGNS),
    "A small pinwheel: its colour, in all three designs.",
    ["green dots", "yellow stripes"],
  ],
  [
    "Paired",
    plain("red dots") | plain("blue stripes"),
    "Cut in two: either half, just as it is. Colours and designs do not swap.",
    ["red stripes", "blue dots"],
  ],
  [
    "Mixed",
    symbolOf(["red", "blue"], ["dots", "stripes"]),
    "Designs on a band across both colours: all four combinations.",
    ["red triangles", "green dots"],
  ],
  ["Wild", symbolOf(COLOURS, DESIGNS), "The full pinwheel: everything.", []],
];

const GOAL_DECK = [
  ["Two hexes", "4 cards, 3 points each"],
  ["Three hexes, with a flexible symbol", "12 cards, 5 points each"],
  ["Three plain hexes", "8 cards, 6 points each"],
  ["Four hexes", "4 cards, 8 points each"],
  ["Five hexes", "2 cards, 10 points each"],
];

export function drawKingHelp() {
  const [a, b, c] = ["green stripes", "yellow dots", "red triangles"].map(plain);
  /** @param {[number, number, number][]} hexes */
  const layout = (...hexes) => drawLayout({ hexes });
  return [
    drawTopic(
      "Build your goals on a shared board",
      h(
        "p",
        `A goal is a small layout of hexes. It scores its points, once, as soon as tiles on the
        board fill that layout. It may lie anywhere, rotated or mirrored. Every tile counts,
        whoever placed it, and goals can share tiles.`,
      ),
      h(
        "div.figures.layouts",
        drawFigure(layout([0, 0, a], [1, 0, b], [1, 1, c]), "A goal: a bend, yellow in the middle"),
        drawFigure(layout([1, 1, a], [1, 0, b], [0, 0, c]), "Rotated and mirrored", true),
        drawFigure(layout([0, 0, a], [1, 0, b], [2, 0, c]), "Another shape", false),
      ),
    ),
    drawTopic(
      "Symbols",
      h(
        "p",
        `Four colours and three designs make twelve pairs. Tiles and goals use the same symbols,
        and a tile fills a hex if both allow one same pair. A flexible tile stays flexible: it
        can be one thing in one goal and another in the next.`,
      ),
      marksToggle(),
      h("div.kinds", KINDS.map(drawKind)),
    ),
    drawTopic(
      "The goal deck",
      h("p", "There are 30 goals, and six lie face up. A card that is taken is replaced at once."),
      h(
        "table.facts",
        h(
          "tbody",
          GOAL_DECK.map(([kind, worth]) =>
            h("tr", h("th", { scope: "row" }, kind), h("td", worth)),
          ),
        ),
      ),
    ),
    drawTopic(
      "A turn",
      h(
        "ol.method",
        h(
          "li",
          h("strong", "Burn, if you like."),
          " One face-up tile leaves the game, and a new one takes its place.",
        ),
        h(
          "li",
          h("strong", "Choose a tile."),
          " Take a face-up one, or draw face down. A drawn tile must be placed.",
        ),
        h(
          "li",
          h("strong", "Choose an empty hex, then Place tile."),
          " Until then you can change your mind, and nobody sees it.",
        ),
      ),
      h("p", "Tap a completed goal to light up its tiles, and any other to see it larger."),
    ),
    drawTopic(
      "Duel",
      h(
        "p",
        `You draft six goals each, in turn. One taken face up is public; one drawn face down is
        your secret until it scores. The centre starts with a tile from the deck, or with the
        wild if the room says so. When the board is full, the higher score wins, and equal
        scores tie.`,
      ),
      h(
        "p",
        `In a room with a clock, a move is made for you when time runs out. The third time in a
        row loses the game, and so does staying away for a minute, or for a whole turn if that is longer.`,
      ),
    ),
    drawTopic(
      "High Score",
      h(
        "p",
        `Draft twelve goals, with one burn allowed before each, and fill all 19 hexes yourself.
        Restart keeps the goals and brings the same tiles in the same order, so you can do better
        with what you have learnt. Your best attempt counts. New game finishes this one, shuffles
        both decks and starts a new draft.`,
      ),
      h(
        "p",
        `Once you have filled the board you see par, the best score that the solver finds. If
        par is proven, no better score exists. Otherwise you may be able to beat it. The game is saved, and waits for you.`,
      ),
    ),
    drawLevels(),
    drawTopic(
      "Hints, par and review",
      h(
        "p",
        `Alone or against the AI, Hint selects the move that the AI’s level 8 would make and lights its
        button. Par’s line is the moves that reach par: show it, and you can restart and be led
        through them. A game in which you saw a hint or the line is marked as assisted.`,
      ),
      h(
        "p",
        `After a duel, Review goes through the placements with every secret shown. A solid ring is
        the move that was played, and a dotted one the AI’s choice. Points lost are how much better
        the AI expects the game to end after its choice, so a move that scores can still lose some.`,
      ),
    ),
    drawKeys([
      [["1", "…", "6"], "Choose a face-up card"],
      [["←", "↑", "↓", "→"], "Move over the board; Enter chooses the hex"],
      [["P"], "Place the tile, or take the goal"],
      [["B"], "Burn the chosen card, or the next that you choose"],
      [["D"], "Draw face down"],
      [["H"], "Hint"],
      [["Esc"], "Clear the selection"],
    ]),
  ];
}

/** @param {(typeof KINDS)[number]} kind */
function drawKind([name, symbol, meaning, misses]) {
  return h(
    "section.kind",
    { "aria-label": name },
    drawTile(symbol),
    h("h3", name),
    h("p", meaning),
    h(
      "div.examples.yes",
      h("span", icon("check"), "Matches"),
      h(
        "div",
        PAIRS.filter((pair) => pair & symbol).map((pair) => drawTile(pair)),
      ),
    ),
    h(
      "div.examples.no",
      h("span", icon("cross"), "Not"),
      h(
        "div",
        misses.length ? misses.map((miss) => drawTile(plain(miss))) : "Nothing is left out.",
      ),
    ),
  );
}

addStylesheet(import.meta.resolve("./help.css"));
