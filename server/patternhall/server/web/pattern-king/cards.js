// The face-up rows of goals and tiles, and the buttons that act on a selection.

/** @import * as P from "../protocol.js" */
/** @import { Selection } from "./selection.js" */
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { drawGoalFace } from "./goal.js";
import { drawTile } from "./symbol.js";

/** The button for each action that is not `confirm`'s. @type {Record<string, string | undefined>} */
const BUTTONS = { burn: "burn", draw_goal: "draw", draw_tile: "draw" };

/** @param {Selection} selection @param {number} slot @param {boolean} off */
function slotProps(selection, slot, off) {
  return {
    type: "button",
    "data-slot": slot,
    "aria-pressed": selection.slot === slot,
    "aria-disabled": off || null,
    onclick: () => selection.toggleSlot(slot),
  };
}

/** @param {P.KingView} view @param {Selection} selection @param {number | null} [advised] */
export function drawGoalRow(view, selection, advised) {
  return h(
    "div.offer",
    { role: "group", "aria-label": "Face-up goals", class: { burning: selection.burning } },
    view.goal_row.map((goal, slot) =>
      h(
        "button.goal",
        { ...slotProps(selection, slot, !selection.open), class: { advised: slot === advised } },
        h("kbd", slot + 1),
        h("span.face", { key: goal.id }, drawGoalFace(goal)),
      ),
    ),
  );
}

/**
 * @param {P.KingView} view
 * @param {Selection} selection
 * @param {{ played?: number | null, advised?: number | null }} marks
 */
export function drawTileRow(view, selection, { played, advised }) {
  if (view.phase === "draft") {
    // The first tiles and the centre are known already, and bear on which goals are worth taking.
    const centre = view.board.find(Boolean);
    return h(
      "div.tiles.preview",
      h("span", "Tiles"),
      view.tile_row.map((tile) => drawTile(tile)),
      centre ? [h("span", "Centre"), drawTile(centre)] : null,
    );
  }
  const off = !selection.open || view.drawn !== null;
  return h(
    "div.tiles",
    { role: "group", "aria-label": "Face-up tiles", class: { burning: selection.burning } },
    view.tile_row.map((tile, slot) =>
      h(
        "button.slot",
        {
          ...slotProps(selection, slot, off),
          class: { played: slot === played, advised: slot === advised },
        },
        h("kbd", slot + 1),
        h("span.face", { key: tile }, drawTile(tile)),
      ),
    ),
    view.drawn === null
      ? h("div.undrawn", { "aria-hidden": true }, view.has_drawn && "?")
      : h("div.drawn", drawTile(view.drawn), h("span", "Drawn", h("span.unseen", " face down"))),
  );
}

/**
 * @param {Selection} selection
 * @param {boolean} mayBurn
 * @param {(action: P.KingAction | null) => void} send
 * @param {P.Action} [advised] its button is the one that is lit
 */
export function drawButtons(selection, mayBurn, send, advised) {
  const { draw, confirm } = selection.moves();
  const nothingChosen = selection.slot === null && selection.cell === null && !selection.burning;
  const lit = BUTTONS[advised?.type ?? ""] ?? "confirm";
  /** @param {string} name @param {unknown} open */
  const style = (name, open) => ({ look: name === lit ? ".primary" : "", off: !open });
  return h(
    "div.controls",
    mayBurn &&
      button("Burn", () => selection.pressBurn(send), {
        ...style("burn", selection.mayBurn),
        pressed: selection.burning,
        icon: "flame",
        shortcut: "B",
      }),
    button("Draw face down", () => send(draw), { ...style("draw", draw), shortcut: "D" }),
    iconButton("cross", "Clear the selection", () => selection.clear(), nothingChosen),
    button(selection.drafting ? "Take goal" : "Place tile", () => send(confirm), {
      ...style("confirm", confirm),
      shortcut: "P",
    }),
  );
}

/** @param {P.KingView} view */
export function drawDecks(view) {
  const left = view.phase === "draft" ? `${view.goals_left} goals` : `${view.tiles_left} tiles`;
  return h(
    "div.decks",
    h("span", `${left} face down`),
    view.burned.length > 0 && [h("span", "· burned:"), view.burned.map((tile) => drawTile(tile))],
  );
}
