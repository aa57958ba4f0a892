// The events and actions of Pattern King in words.

/** @import { Remark } from "../game/commentary.js" */
/** @import * as P from "../protocol.js" */
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { who } from "../ui/names.js";
import { CELLS } from "./hexes.js";
import { drawTile, symbolName } from "./symbol.js";

const MAX_TIMEOUTS = 3;

/** @param {P.KingEvent} event @param {P.KingUpdate} update @returns {Remark | null} */
export function kingRemark(event, update) {
  if (event.type === "restarted") return { text: `Restarted from ${count(event.score, "point")}.` };
  if (!("seat" in event)) return null;
  const name = who(update, event.seat);
  // What the server does for a seat is told as part of its time-out.
  const timedOut = update.events.some(({ type }) => type === "timed_out");
  if (timedOut && ["goal_drawn", "tile_drawn", "placed"].includes(event.type)) return null;
  const scored = update.events.filter((other) => other.type === "completed");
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
    case "placed": {
      const tile = scored.length ? "" : `: ${symbolName(event.tile)}`;
      return { text: `${name} played ${CELLS[event.cell].name}${tile}.` };
    }
    case "completed": {
      const own = scored.filter(({ seat }) => seat === event.seat);
      if (own[0] !== event) return null;
      const goals = own.length > 1 ? `${own.length} goals` : "a goal";
      const points = own.reduce((sum, goal) => sum + goal.points, 0);
      return { text: `${name} scored ${goals}: +${points}.`, tone: "good", seat: event.seat };
    }
    case "timed_out": {
      if (update.events.some(({ type }) => type === "game_over")) return null;
      const placed = update.events.find((other) => other.type === "placed");
      const made = placed ? `a tile went on ${CELLS[placed.cell].name}` : "a goal was drawn";
      return { text: `${name} ran out of time, so ${made}.`, tone: "bad", seat: event.seat };
    }
    default:
      return null;
  }
}

/**
 * Warns a player who has timed out. It stands until the player has moved in time again (K14).
 * @param {P.KingUpdate} update
 */
export function timeoutWarning({ seat, view, status }) {
  const timeouts = seat !== null && status === "playing" ? view?.timeouts[seat] : 0;
  if (!timeouts) return "";
  return MAX_TIMEOUTS - timeouts === 1
    ? "One more time-out loses the game."
    : "A third time-out in a row loses.";
}

/**
 * The tile that an action places or burns.
 * @param {P.Action} action
 * @param {P.KingView} view
 */
export function tileOf(action, { phase, tile_row, drawn }) {
  if (phase === "draft" || (action.type !== "place" && action.type !== "burn")) return null;
  return typeof action.slot === "number" ? tile_row[action.slot] : drawn;
}

/**
 * Draws `actionWords` with a picture of the tile.
 * @param {P.Action} action
 * @param {P.KingView} view
 */
export function drawAction(action, view) {
  const tile = tileOf(action, view);
  const [what, where] = actionWords(action).split(/(?= on )/);
  return [what, tile && [" ", h("span.inline", drawTile(tile))], where];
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
