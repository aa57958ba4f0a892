// How to play Find Hidden Patterns, and how to play it well (H23).

import { drawFigure, drawKeys, drawLevels, drawTopic } from "../game/help.js";
import { h } from "../ui/dom.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { drawBlock } from "./board.js";
import { drawTurns } from "./target.js";

const TARGET = ["NN", "EN"];
const MIRRORED = ["NN", "NW"];
const SCENE = ["SNNSWE", "NENNWN", "NWENNN"];

const METHOD = [
  [
    "Learn all four rotations first.",
    "A few seconds with the rotated targets save many on the board.",
  ],
  [
    "Anchor on the odd arrow.",
    `Pick the arrow that differs from its neighbours, and check the rest of a block only where you
    see it.`,
  ],
  [
    "Beware of mirror images.",
    "They feel right and cost a point. Check which side the odd arrow is on.",
  ],
  ["Scan two rows at a time.", "Sweep A with B, then B with C, and no block can slip between."],
  [
    "Remember overlaps before End.",
    "A second match often shares arrows with one that is already framed.",
  ],
  ["Use the bonus window when sure.", "If your find was the last, End now, or your opponent will."],
  [
    "Pass rather than guess.",
    "A pass is free, and you can go on searching in your opponent’s time.",
  ],
];

export function drawArrowsHelp() {
  return [
    drawTopic(
      "Find the target, however it is rotated",
      h(
        "p",
        `The target is a block of four arrows. It is hidden on the board 3 to 8 times, and may be
        rotated. The block goes round as one piece, so each arrow moves to the next
        corner and points a new way.`,
      ),
      h(
        "div.figures.blocks",
        drawFigure(drawBlock(TARGET, "Target"), "The target"),
        drawTurns(TARGET).map((block, at) =>
          drawFigure(block, ["A quarter", "A half", "Three quarters"][at], true),
        ),
        drawFigure(drawBlock(MIRRORED, "Mirror image"), "Mirrored", false),
      ),
      h(
        "p",
        `A match is named by its top-left square. Click that square, or tap it once to see the
        block and again to answer, or type its name. Matches can overlap, and nobody is told how
        many there are.`,
      ),
      h(
        "div.figures.scene",
        drawFigure(
          drawBlock(
            SCENE,
            "A corner of a board",
            [
              { square: "A2", kind: "side-0" },
              { square: "B3", kind: "side-1" },
            ],
            true,
          ),
          "A2 and B3 both match, and share an arrow",
        ),
      ),
    ),
    drawTopic(
      "Head to head",
      h(
        "p",
        `Two players take turns over six rounds, with a new target each round and a new board
        after three. The higher die starts, and then you start rounds in turn. A turn lasts 10
        seconds, or 20 against the AI’s level 1.`,
      ),
      h(
        "table.facts",
        h(
          "tbody",
          [
            ["A new match", "+1, and 5 bonus seconds in which you may call End"],
            ["A wrong or repeated answer", "−1"],
            ["End, with every match found", "+3, and the round is over"],
            ["End, too soon", "−2"],
            ["Pass, or no move in time", "0; six in a row end the round"],
          ].map(([move, worth]) => h("tr", h("th", { scope: "row" }, move), h("td", worth))),
        ),
      ),
      h(
        "p",
        `After each round, matches that nobody found are outlined in red. The higher total wins,
        and equal totals draw. If you stay away for a minute, you lose.`,
      ),
    ),
    drawTopic(
      "Against the clock",
      h(
        "p",
        `Practice, the Daily and races have three targets on one board. Find every match of a
        target, then call End to get the next. A wrong or repeated answer adds 10 seconds, and an
        early End adds 20. The lowest time wins. Give up, and you see where the matches were.`,
      ),
      h(
        "p",
        `A run ends after 30 minutes, without a time. Its clock runs on if you leave the page. In a
        race, equal times share a place. Once a racer has finished, anyone who does nothing for 2
        minutes is out.`,
      ),
      h(
        "p",
        `The Daily is one board for everyone, new at midnight UTC. Only your first attempt is
        ranked. After a run, New game deals a fresh practice board.`,
      ),
    ),
    drawLevels(),
    drawTopic(
      "The method",
      h(
        "ol.method",
        METHOD.map(([rule, why]) => h("li", h("strong", rule), " ", why)),
      ),
    ),
    drawKeys([
      [["C", "7", "Enter"], "Answer C7"],
      [["←", "↑", "↓", "→"], "Aim on the board; Enter answers"],
      [["P"], "Pass"],
      [["."], "End (the End key does the same)"],
      [["Esc"], "Clear the answer"],
    ]),
  ];
}

addStylesheet(import.meta.resolve("./help.css"));
