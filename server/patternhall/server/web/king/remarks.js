// The events and actions of Pattern King in words.

/** @import * as P from "../protocol.js" */
/** @import { Remark } from "../game/commentary.js" */
import { who } from "../names.js";
import { count } from "../ui/format.js";
import { CELLS } from "./hexes.js";
import { symbolName } from "./symbol.js";

/** @param {P.KingEvent} event @param {P.KingUpdate} update @returns {Remark | null} */
export function kingRemark(event, update) {
  if (event.type === "restarted") return { text: `Restarted from ${count(event.score, "point")}.` };
  if (!("seat" in event)) return null;
  const name = who(update, event.seat);
  switch (event.type) {
    case "goal_picked":
      return { text: `${name} took a goal.` };
    case "goal_drawn":
      return { text: `${name} drew a goal face down.` };
    case "goal_burned":
      return { text: `${name} burned a goal.` };
    case "tile_burned":
      return { text: `${name} burned ${symbolName(event.tile)}.` };
    case "tile_drawn":
      return { text: `${name} drew a tile face down.` };
    case "placed":
      return { text: `${name} played ${CELLS[event.cell].name}: ${symbolName(event.tile)}.` };
    case "completed":
      return { text: `${name} scored a goal: +${event.points}.`, tone: "good", seat: event.seat };
    case "timed_out":
      return {
        text: `${name} ran out of time (${event.in_a_row} of 3).`,
        tone: "bad",
        seat: event.seat,
      };
    default:
      return null;
  }
}

/**
 * An action as advice. Cards go by the numbers that they show.
 * @param {P.Action} action
 */
export function actionWords(action) {
  switch (action.type) {
    case "pick_goal":
      return `take card ${action.slot + 1}`;
    case "burn":
      return `burn card ${action.slot + 1}`;
    case "draw_goal":
    case "draw_tile":
      return "draw face down";
    case "place": {
      const tile = typeof action.slot === "number" ? `card ${action.slot + 1}` : "the drawn tile";
      return `place ${tile} on ${CELLS[action.cell].name}`;
    }
    default:
      return action.type;
  }
}
