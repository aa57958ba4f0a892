// The lesson of Find Hidden Patterns: what it says to each try, and why a wrong one is wrong.

/** @import * as P from "../protocol.js" */
/** @import { Lesson, LessonReply as Reply, LessonStep as Step } from "../registry/catalogue.js" */
/** @import { Position } from "./lesson-steps.js" */
import { h } from "../ui/dom.js";
import { range } from "../ui/format.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { COLUMNS, POINTING, ROWS, drawBlock, locate, squareAt } from "./board.js";
import { CLOSING, POSITIONS, TARGET } from "./lesson-steps.js";
import { turned } from "./target.js";

const CORNERS = ["top-left", "top-right", "bottom-left", "bottom-right"];

const ROTATIONS = [TARGET];
for (const _ of range(3)) ROTATIONS.push(turned(ROTATIONS[ROTATIONS.length - 1]));

/** @param {string[]} block */
const mirrored = (block) =>
  block.map(([left, right]) => (right + left).replace(/[EW]/g, (it) => (it === "E" ? "W" : "E")));

/** The corners in which two blocks differ. @param {string[]} one @param {string[]} other */
const differences = (one, other) =>
  range(4).filter((at) => one.join("")[at] !== other.join("")[at]);

/** The rotation of the target that is most like a block. @param {string[]} block */
const nearest = (block) =>
  ROTATIONS.toSorted((a, b) => differences(a, block).length - differences(b, block).length)[0];

/** @param {Position} position @param {P.ShowView} view */
const hidden = ({ matches }, { found }) =>
  matches.filter((match) => !found.some(({ square }) => square === match));

/**
 * Says why a square is no match.
 * @param {string[]} board
 * @param {[row: number, column: number]} place
 * @param {string[]} sought
 * @returns {Reply}
 */
function explain(board, [row, column], sought) {
  const square = squareAt(row, column);
  const corners = [squareAt(row - 1, column), squareAt(row, column - 1)];
  const inMatch = [...corners, squareAt(row - 1, column - 1)].some((it) => sought.includes(it));
  if (inMatch)
    return { words: `${square} is part of a match, but only its top-left square names it.` };
  if (row === ROWS.length - 1 || column === COLUMNS - 1)
    return { words: `${square} is on the edge, so no block has it as its top-left square.` };

  const block = [row, row + 1].map((at) => board[at].slice(column, column + 2));
  const reflection = mirrored(block);
  const isMirror = !differences(nearest(reflection), reflection).length;
  const model = isMirror ? reflection : nearest(block);
  const [first, ...more] = differences(model, block);
  const words = isMirror
    ? `${square} is a mirror image. Its odd arrow is on the wrong side, however you rotate it.`
    : more.length
      ? `${square} is no match. Even the closest rotation differs in ${more.length + 1} arrows.`
      : `${square} is close, but its ${CORNERS[first]} arrow would have to point ${POINTING[model.join("")[first]]}.`;
  const blocks = [drawBlock(block, square), "≠", drawBlock(model, "The target, rotated")];
  return { words, picture: h("span.pictures", blocks) };
}

/** @param {Position} position @param {P.ShowView} view @param {string} typed @returns {Reply} */
function answer(position, view, typed) {
  const place = locate(typed);
  if (!place) return { words: "A square is a letter from A to H and a number up to 10, like C7." };
  const [square, sought] = [squareAt(...place), hidden(position, view)];
  /** @param {P.ShowAnswered["verdict"]} verdict @returns {P.ShowEvent[]} */
  const events = (verdict) => [
    { type: "answered", seat: 0, square, verdict, points: verdict === "match" ? 1 : -1 },
  ];
  if (!position.matches.includes(square)) {
    const why = explain(position.board.split(" "), place, sought);
    return { ...why, tone: "bad", events: events("wrong") };
  }
  if (!sought.includes(square)) {
    const words = `${square} has been found already. Naming it again would cost a point.`;
    return { words, tone: "bad", events: events("repeat") };
  }
  const found = [...view.found, { square, seat: 0 }];
  /** @type {Omit<Reply, "words">} */
  const find = { tone: "good", view: { ...view, found, phase: "bonus" }, events: events("match") };
  if (position.asks === "end")
    return {
      ...find,
      words: "That was the last. A find earns a few seconds in which to call End.",
    };
  const sharp = "Sharp eyes! When you cannot see one, pass: that is free, and a wrong End costs 2.";
  return { ...find, words: position.asks ? sharp : position.praise, leadsTo: "next" };
}

/** @param {Position} position @param {P.ShowView} view @param {"pass" | "end"} type @returns {Reply} */
function call(position, view, type) {
  const [left] = hidden(position, view);
  if (type === position.asks && (type === "pass" || !left))
    return { words: position.praise, tone: "good", leadsTo: "next" };
  if (type === "pass" && left)
    return { words: `A pass is free, but there is no hurry here. ${position.task}` };
  if (type === "pass")
    return {
      words: "Nothing is left, so your rival would call End and take 3 points.",
      tone: "bad",
    };
  const words = "Too soon: a match is still hidden, so End would cost you 2 points.";
  const shown = { ...view, matches: position.matches };
  return position.asks
    ? { words: `${words} It is at ${left}.`, tone: "bad", view: shown, leadsTo: "again" }
    : { words, tone: "bad" };
}

/** @param {Position} position @param {P.ShowView} view @returns {Reply} */
function show(position, view) {
  const [left] = hidden(position, view);
  if (position.asks === "pass") return { words: "You cannot be sure, so press Pass." };
  if (!left) return { words: "Every match is framed, so press End." };
  const words = `The match is in the dashed frame. Pick its top-left square, ${left}, and answer.`;
  return { words, view: { ...view, matches: position.matches } };
}

/** @param {Position} position @returns {Step} */
function toStep(position) {
  const { title, task, board, found = [], faded } = position;
  return {
    title,
    task,
    look: faded,
    view: {
      phase: "turn",
      round: 1,
      board: board.split(" "),
      target: TARGET,
      turn: 0,
      scores: [0, 0],
      found: found.map((square) => ({ square, seat: 0 })),
      dice: [[2, 1]],
      matches: null,
      round_scores: [],
      passes: 0,
      turns: 0,
      phase_ms: null,
    },
    offers: ({ phase }) => (phase === "bonus" ? ["pass", "end"] : ["answer", "pass", "end"]),
    reply: (action, view) =>
      action.type === "answer"
        ? answer(position, view, action.square)
        : call(position, view, action.type),
    show: (view) => show(position, view),
  };
}

/** @type {Lesson} */
export const lesson = { mode: "show", steps: POSITIONS.map(toStep), closing: CLOSING };

addStylesheet(import.meta.resolve("./lesson.css"));
