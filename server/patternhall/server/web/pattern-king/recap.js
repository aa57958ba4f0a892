// A duel's latest move, for a player who was not there to see it.

/** @import * as P from "../protocol.js" */

/** @param {P.KingUpdate} update @returns {P.KingEvent[]} */
export function latestMove({ mode, view, last_turn }) {
  // Only a slow duel has it. It adds the burn, which leaves no trace of whose it was.
  if (last_turn) return last_turn;
  if (mode !== "duel" || !view || view.turn === null) return [];
  // Turns alternate, from the draft into placing (K10).
  const seat = 1 - view.turn;
  const move = view.last ? placement(view, view.last) : pick(view, seat);
  const in_a_row = view.timeouts[seat];
  return in_a_row ? [{ type: "timed_out", seat, in_a_row }, ...move] : move;
}

/** @param {P.KingView} view @param {number} seat @returns {P.KingEvent[]} */
function pick({ goals, secret }, seat) {
  const index = goals[seat].length - 1;
  const goal = goals[seat][index];
  if (index < 0) return [];
  return goal && !secret[seat].includes(index)
    ? [{ type: "goal_picked", seat, slot: 0, goal: goal.id }]
    : [{ type: "goal_drawn", seat }];
}

/**
 * A goal scores as soon as it is complete (K4), so those that use the newest tile scored with it.
 * @param {P.KingView} view
 * @param {P.Placement} last
 * @returns {P.KingEvent[]}
 */
function placement({ board, goals }, { seat, cell }) {
  /** @type {P.Completed[]} */
  const scored = goals.flatMap((hand, owner) =>
    hand.flatMap((goal) =>
      goal?.cells?.includes(cell)
        ? { type: "completed", seat: owner, goal: goal.id, points: goal.points, cells: goal.cells }
        : [],
    ),
  );
  return [{ type: "placed", seat, slot: null, tile: board[cell], cell }, ...scored];
}
