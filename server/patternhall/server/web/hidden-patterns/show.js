// The screen of a game under the show's rules.

/** @import * as P from "../protocol.js" */
/** @import { GameView } from "../registry/catalogue.js" */
/** @import { Room } from "../wire/room.js" */
/** @import { Frame } from "./board.js" */
import { openCommentary } from "../game/commentary.js";
import { drawCountdown, drawPlayers, drawStatus, sideOf, sides, turnWords } from "../game/frame.js";
import { h } from "../ui/dom.js";
import { range, score } from "../ui/format.js";
import { who } from "../ui/names.js";
import { drawDice } from "./dice.js";
import { openEntry } from "./entry.js";
import { MAX_PASSES, showRemark } from "./remarks.js";
import { drawTarget } from "./target.js";

const ROUNDS = 6;

/** @param {Room<P.ShowUpdate>} room @param {AbortSignal} signal @returns {GameView} */
export function openShow(room, signal) {
  const entry = openEntry(room, signal);
  const commentary = openCommentary(room, showRemark, signal);

  return {
    key: entry.key,
    draw({ status, result, stepper, tools }) {
      const { update } = room;
      const view = /** @type {P.ShowView} */ (update.view);
      const counting = view.phase === "countdown";
      const seated = update.seat !== null && update.status === "playing";
      return h(
        "div.game.arrows-game",
        drawPlayers(update, view.scores, view.turn),
        status ||
          drawStatus(room, {
            headline: headline(update, view),
            detail: commentary.latest() || (!room.replaying && "Find the target, at any rotation."),
            phaseMs: counting ? null : view.phase_ms,
          }),
        drawTarget(view.target),
        h(
          "div.stage",
          entry.drawBoard(view.board, frames(update, view)),
          counting && drawCountdown(room, drawDice(update, view.dice)),
        ),
        result,
        stepper || (seated && entry.drawControls()),
        h(
          "div.more",
          drawRounds(update, view),
          view.passes > 0 &&
            view.turn !== null &&
            h(
              "p.aside",
              `${view.passes} of ${MAX_PASSES} passes in a row. The last ends the round.`,
            ),
          view.round === 1 && view.turn !== null && drawDice(update, view.dice),
          tools,
        ),
      );
    },
  };
}

/** @param {P.ShowUpdate} update @param {P.ShowView} view */
function headline(update, { phase, turn, round, matches, found }) {
  if (phase === "countdown") return "Get ready";
  if (turn === null) {
    const missed = (matches?.length ?? 0) - found.length;
    return `Round ${round}: ${missed > 0 ? `${missed} missed` : "all found"}`;
  }
  if (phase === "turn") return `${turnWords(update, turn)} · round ${round}`;
  const ours = turn === update.seat && update.status !== "over";
  return ours ? "Bonus: call End, or pass" : turnWords(update, turn, "bonus");
}

/** @param {P.ShowUpdate} update @param {P.ShowView} view @returns {Frame[]} */
function frames(update, { found, matches, turn }) {
  const words = turn === null ? "missed" : "not found yet";
  const missed = (matches ?? []).filter((square) => !found.some((find) => find.square === square));
  return [
    ...found.map(({ square, seat }) => ({
      square,
      kind: sideOf(update, seat),
      words: `found by ${who(update, seat)}`,
    })),
    ...missed.map((square) => /** @type {Frame} */ ({ square, kind: "missed", words })),
  ];
}

/** @param {P.ShowUpdate} update @param {P.ShowView} view */
function drawRounds(update, view) {
  const now = (/** @type {number} */ index) => ({
    now: index + 1 === view.round && view.phase !== "over",
  });
  return h(
    "table.rounds",
    { "aria-label": "Score by round" },
    h(
      "thead",
      h(
        "tr",
        h("th", { scope: "col" }, "Round"),
        range(ROUNDS).map((index) => h("th", { scope: "col", class: now(index) }, index + 1)),
        h("th", { scope: "col" }, "Total"),
      ),
    ),
    h(
      "tbody",
      sides(update).map((seat) =>
        h(
          `tr.${sideOf(update, seat)}`,
          h("th", { scope: "row" }, h("span.token"), who(update, seat)),
          range(ROUNDS).map((index) =>
            h(
              "td",
              { class: now(index) },
              view.round_scores[index] && score(view.round_scores[index][seat]),
            ),
          ),
          h("td.total", score(view.scores[seat])),
        ),
      ),
    ),
  );
}
