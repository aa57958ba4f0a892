// The lesson of Pattern King: what it says to each try, and why a wrong one is wrong.

/** @import * as P from "../protocol.js" */
/** @import { Lesson, LessonReply as Reply, LessonStep as Step } from "../registry/catalogue.js" */
/** @import { Goal, Position } from "./lesson-steps.js" */
import { addStylesheet } from "../ui/stylesheets.js";
import { CELLS } from "./hexes.js";
import { CLOSING, POSITIONS } from "./lesson-steps.js";
import { actionWords } from "./remarks.js";
import { symbolName } from "./symbol.js";

/** @param {string} name */
const cellOf = (name) => CELLS.findIndex((cell) => cell.name === name);

/** @param {Goal} goal @param {number} id @returns {P.Goal} */
const dealt = ({ points, hexes }, id) => ({ id, points, hexes, cells: null });

/** @param {Goal} goal @param {number} slot @param {number} cell */
const completes = ({ by, on }, slot, cell) =>
  Boolean(by?.includes(slot) && on?.includes(CELLS[cell].name));

/**
 * Says why a placement is not the one that the step asks for, or nothing if it is.
 * @param {Position} position
 * @param {number} slot
 * @param {number} cell
 */
function faultOf({ mine, theirs = [], row, traps, where, burn }, slot, cell) {
  const gift = theirs.find((goal) => completes(goal, slot, cell));
  if (gift) return `That completes your rival’s goal, and gives them ${gift.points} points.`;
  if (burn)
    return "Burning comes first, and it costs no move. Burn the tile that your rival needs.";
  const unfilled = mine.find(({ by }) => !by?.includes(slot));
  if (unfilled?.lacks) {
    const [tile, needed] = [row[slot], unfilled.lacks].map(symbolName);
    return traps?.[slot] ?? `That tile is ${tile}, and a goal of yours still needs ${needed}.`;
  }
  const missed = mine.find((goal) => !completes(goal, slot, cell));
  const why = where ?? `It must touch the tile on ${missed?.laid?.[0]}.`;
  return missed ? `The right tile, but the wrong hex. ${why}` : "";
}

/**
 * Plays a placement out, right or wrong, so that the player sees what it does.
 * @param {Position} position
 * @param {P.KingView} view
 * @param {number} slot
 * @param {number} cell
 * @returns {Reply}
 */
function place(position, view, slot, cell) {
  const tile = view.tile_row[slot];
  const after = structuredClone(view);
  /** @type {P.KingEvent[]} */
  const events = [{ type: "placed", seat: 0, slot, tile, cell }];
  after.board[cell] = tile;
  after.last = { seat: 0, cell };
  [position.mine, position.theirs ?? []].forEach((hand, seat) =>
    hand.forEach((goal, at) => {
      if (!completes(goal, slot, cell)) return;
      const { points, laid = [] } = goal;
      const cells = [...laid.map(cellOf), cell];
      after.goals[seat][at] = { ...dealt(goal, at), cells };
      after.scores[seat] += points;
      events.push({ type: "completed", seat, goal: at, points, cells });
    }),
  );
  const fault = faultOf(position, slot, cell);
  return { ...(fault ? wrong(fault, "again") : right(position)), view: after, events };
}

/** @param {Position} position @param {P.KingView} view @param {number} slot @returns {Reply} */
function burn(position, view, slot) {
  if (!position.burn) return { words: `There is no need to burn yet. ${position.task}` };
  const tile = view.tile_row[slot];
  if (slot !== position.burn.slot) {
    const needed = symbolName(view.tile_row[position.burn.slot]);
    return wrong(`Your rival has no use for ${symbolName(tile)}. Their goal needs ${needed}.`);
  }
  return {
    ...right(position),
    view: { ...view, tile_row: view.tile_row.with(slot, position.burn.next) },
    events: [{ type: "tile_burned", seat: 0, slot, tile }],
  };
}

/** @param {Position} position @param {P.KingView} view @param {number} slot @returns {Reply} */
function pick(position, view, slot) {
  const goal = view.goal_row[slot];
  if (slot === position.draft?.slot)
    return { ...right(position), view: { ...view, goals: [[goal], []] } };
  return wrong(
    goal.hexes.length > 2
      ? "That one pays more, but it has three hexes, so one tile cannot complete it."
      : `The centre is ${symbolName(position.board.C3)}, and that goal has no use for it.`,
  );
}

/** @param {Position} position @returns {Reply} */
const right = ({ praise }) => ({ words: praise, tone: "good", leadsTo: "next" });

/** @param {string} words @param {"again"} [leadsTo] @returns {Reply} */
const wrong = (words, leadsTo) => ({ words, tone: "bad", leadsTo });

/** @param {Position} position @returns {P.KingAction} */
function solution(position) {
  if (position.draft) return { type: "pick_goal", slot: position.draft.slot };
  if (position.burn) return { type: "burn", slot: position.burn.slot };
  const tries = position.row.flatMap((_, slot) => CELLS.map((_, cell) => ({ slot, cell })));
  return { type: "place", ...tries.filter(({ slot, cell }) => !faultOf(position, slot, cell))[0] };
}

/** @param {Position} position @returns {Step} */
function toStep(position) {
  const { title, task, board, row, mine, theirs = [], draft } = position;
  return {
    title,
    task,
    view: {
      phase: draft ? "draft" : "place",
      turn: 0,
      board: CELLS.map(({ name }) => board[name] ?? 0),
      goal_row: draft?.goals.map(dealt) ?? [],
      tile_row: row,
      drawn: null,
      burned: [],
      decks: "lesson",
      scores: [0, 0],
      best: null,
      goals: [mine.map(dealt), theirs.map(dealt)],
      secret: [[], []],
      has_burned: false,
      has_drawn: false,
      last: null,
      burned_goals: [],
      goals_left: 0,
      tiles_left: 0,
      extra_wild: false,
      timeouts: [0, 0],
      phase_ms: null,
      restarts: 0,
      par_open: false,
    },
    offers: () => (draft ? ["pick_goal", "draw_goal"] : ["place", "burn", "draw_tile"]),
    reply(action, view) {
      if (action.type === "place") return place(position, view, action.slot, action.cell);
      if (action.type === "burn") return burn(position, view, action.slot);
      if (action.type === "pick_goal") return pick(position, view, action.slot);
      return {
        words: "A face-down card is a gamble, and final. The one that you need is face up.",
      };
    },
    show() {
      const advised = solution(position);
      return { words: `Follow the dotted marks: ${actionWords(advised)}.`, advised };
    },
  };
}

/** @type {Lesson} */
export const lesson = { mode: "duel", steps: POSITIONS.map(toStep), closing: CLOSING };

addStylesheet(import.meta.resolve("./lesson.css"));
