// Each seat's goals, and the light that shows where one was completed (K20).

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
import { sideOf, sides } from "../game/frame.js";
import { ask } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { capital, listed, range } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { shortNames, who } from "../ui/names.js";
import { speak } from "../ui/notices.js";
import { drawGoalFace, drawLayout, goalWords } from "./goal.js";
import { CELLS } from "./hexes.js";

/** How long tiles stay lit, which is as long as the animation `fade-light` in board.css. */
const LIGHT_MS = 3000;
export const HAND = { duel: 6, "high-score": 12 };

/** @param {Room<P.KingUpdate>} room @param {AbortSignal} signal */
export function openGoals(room, signal) {
  /** @type {{ cells: number[], key: number } | null} */
  let light = null;
  let lightings = 0;
  /** A narrow screen has room for one side's goals. */
  let openSide = 0;
  /** @type {number | null} */
  let viewpoint = null;

  room.watch(() => {
    if (room.viewpoint !== viewpoint) {
      viewpoint = room.viewpoint;
      openSide = sides(room.update).indexOf(viewpoint ?? 0);
    }
    const cells = room.update.events.flatMap((event) =>
      event.type === "completed" ? event.cells : [],
    );
    if (room.replaying || room.update.events.some(({ type }) => type === "restarted")) light = null;
    if (cells.length) lightUp([...new Set(cells)]);
  }, signal);

  /** @param {number[]} cells */
  function lightUp(cells) {
    const key = ++lightings;
    light = { cells, key };
    setTimeout(() => {
      if (light?.key === key) light = null;
      redraw();
    }, LIGHT_MS);
  }

  /** @param {P.Goal} goal */
  function tapped(goal) {
    if (!goal.cells)
      return ask(`A goal for ${goal.points} points`, [
        drawLayout(goal),
        h("p", `${capital(goalWords(goal))}.`),
      ]);
    lightUp(goal.cells);
    return speak(`Completed on ${listed(goal.cells.map((cell) => CELLS[cell].name))}.`);
  }

  /**
   * @param {P.Goal | null | undefined} goal nil if it is secret, and missing if it is not drafted
   * yet
   * @param {boolean} secret
   */
  function drawCard(goal, secret) {
    if (goal === undefined) return h("div.goal.vacant");
    if (goal === null)
      return h("div.goal.back", { role: "img", "aria-label": "A secret goal" }, icon("lock"));
    const state = goal.cells ? "Complete" : secret && "Secret";
    const props = { key: goal.id, type: "button", "data-goal": goal.id };
    return h(
      "button.goal",
      { ...props, class: { complete: goal.cells }, onclick: () => tapped(goal) },
      state &&
        h(
          "span.state",
          { role: "img", "aria-label": state, title: state },
          icon(goal.cells ? "check" : "lock"),
        ),
      drawGoalFace(goal),
    );
  }

  /** @param {P.KingView} view */
  function draw(view) {
    const { update } = room;
    const seats = update.mode === "duel" ? sides(update) : [0];
    /** @param {number} seat */
    function heading(seat) {
      const owner =
        update.seat === null
          ? `${who(update, seat)}’s`
          : seat === update.seat
            ? "My"
            : "Opponent’s";
      const hand = view.goals[seat];
      const tally =
        view.phase === "draft"
          ? `${hand.length} of ${HAND[update.mode]}`
          : `${hand.filter((goal) => goal?.cells).length}/${HAND[update.mode]}`;
      return { title: `${owner} goals`, tally: h("small", tally) };
    }
    return [
      seats.length > 1 &&
        h(
          "div.goal-tabs",
          seats.map((seat, side) =>
            h(
              `button.${sideOf(update, seat)}`,
              {
                type: "button",
                "aria-pressed": side === openSide,
                onclick: () => (openSide = side),
              },
              h("span", shortNames(heading(seat).title)),
              heading(seat).tally,
            ),
          ),
        ),
      seats.map((seat, side) =>
        h(
          `section.goals.${sideOf(update, seat)}`,
          { "aria-label": heading(seat).title, class: { open: side === openSide } },
          h("h2", h("span", heading(seat).title), heading(seat).tally),
          h(
            "div.hand",
            range(HAND[update.mode]).map((at) =>
              drawCard(view.goals[seat][at], seats.length > 1 && view.secret[seat].includes(at)),
            ),
          ),
        ),
      ),
    ];
  }

  return { draw, light: () => light };
}
