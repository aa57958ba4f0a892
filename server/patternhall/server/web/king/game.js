// The screen of Pattern King, in both modes.

/** @import * as P from "../protocol.js" */
/** @import { GameView } from "../game/frame.js" */
/** @import { Room } from "../wire/room.js" */
import { openCommentary } from "../game/commentary.js";
import { drawPlayers, drawStatus, sideOf, turnWords } from "../game/frame.js";
import { h } from "../ui/dom.js";
import { capital } from "../ui/format.js";
import { ARROW_KEYS, focus } from "../ui/keys.js";
import { openAdvice } from "./advice.js";
import { drawBoard } from "./board.js";
import { drawButtons, drawDecks, drawGoalRow, drawTileRow } from "./cards.js";
import { openGoals } from "./goals.js";
import { neighbour } from "./hexes.js";
import { kingRemark } from "./remarks.js";
import { Selection } from "./selection.js";
import { marksToggle } from "./settings.js";
import { drawScores, openSolo } from "./solo.js";

/** @param {Room<P.KingUpdate>} room @param {AbortSignal} signal @returns {GameView} */
export function openKing(room, signal) {
  const selection = new Selection(room, signal);
  const commentary = openCommentary(room, kingRemark, signal);
  const goals = openGoals(room, signal);
  const advice = openAdvice(room, selection, signal);
  const solo = room.update.mode === "high-score" ? openSolo(room, signal) : null;

  /** @param {P.KingAction | null} action */
  function send(action) {
    if (!action) return;
    advice.played(action);
    room.act(action);
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    const step = ARROW_KEYS[event.key];
    const onBoard = /** @type {Element} */ (event.target).matches(".cell");
    const letter = event.repeat ? "" : event.key.toUpperCase();
    if (step && (onBoard || (selection.open && !selection.drafting))) {
      if (onBoard) selection.cursor = neighbour(selection.cursor, step);
      focus(`[data-cell="${selection.cursor}"]`);
    } else if (!selection.open) return;
    else if (/^[1-6]$/.test(letter)) selection.chooseSlot(Number(letter) - 1);
    else if (letter === "B") send(selection.moves().burn);
    else if (letter === "D") send(selection.moves().draw);
    else if (letter === "P") send(selection.moves().confirm);
    else if (letter === "H") void advice.hint();
    else if (event.key === "Escape") selection.clear();
    else return;
    event.preventDefault();
  }

  /** @param {P.KingView} view @param {P.Judgement} [judgement] */
  function drawPlay(view, judgement) {
    const [played, advised] = [judgement?.played, judgement?.best ?? advice.action()];
    const [playedSlot, advisedSlot] = [played, advised].map((action) =>
      action && "slot" in action ? action.slot : null,
    );
    const chosen =
      played?.type === "place"
        ? { cell: played.cell, tile: view.tile_row[playedSlot ?? -1] ?? view.drawn }
        : selection.cell === null
          ? null
          : { cell: selection.cell, tile: selection.tile };
    return [
      h(
        "div.stage",
        view.phase === "draft"
          ? drawGoalRow(view, selection)
          : drawBoard({
              board: view.board,
              last: view.last && {
                cell: view.last.cell,
                side: sideOf(room.update, view.last.seat),
              },
              chosen,
              advised: advised?.type === "place" ? advised.cell : null,
              light: goals.light(),
              cursor: selection.cursor,
              choose: selection.open ? (cell) => selection.chooseCell(cell) : null,
            }),
      ),
      view.phase !== "over" &&
        view.phase !== "full" &&
        drawTileRow(view, selection, { played: playedSlot, advised: advisedSlot }),
    ];
  }

  return {
    key,
    draw({ result, stepper, aside, tools, judgement }) {
      const { update } = room;
      const view = /** @type {P.KingView} */ (update.view);
      const seated = update.seat !== null && update.status === "playing";
      const full = view.phase === "full";
      return h(
        `div.game.king-game.${update.mode}`,
        { class: { drafting: view.phase === "draft" } },
        solo ? drawScores(view, advice.par()) : drawPlayers(update, view.scores, view.turn),
        result ||
          drawStatus(room, {
            headline: headline(room, view, selection),
            detail: advice.words() || commentary.latest() || firstWords(view),
            phaseMs: view.phase_ms,
          }),
        h(
          "div.table",
          drawPlay(view, judgement),
          stepper ||
            (seated &&
              (full
                ? h("div.controls", solo?.drawButtons(true))
                : drawButtons(selection, Boolean(solo) || view.phase !== "draft", send))),
        ),
        goals.draw(),
        h(
          "div.more",
          aside,
          h(
            "div.tools",
            !room.replaying && [
              !full && advice.drawButton(),
              seated && !full && solo?.drawButtons(false),
              advice.drawLine(),
            ],
            tools,
            marksToggle(),
          ),
          view.phase !== "over" && drawDecks(view),
          commentary.drawLog(),
        ),
      );
    },
  };
}

/** @param {Room<P.KingUpdate>} room @param {P.KingView} view @param {Selection} selection */
function headline({ update }, view, selection) {
  if (view.phase === "full") return "The board is full";
  if (view.turn === null) return "Game over";
  if (!update.prompt) return turnWords(update, view.turn);
  const step =
    view.phase === "draft"
      ? `choose goal ${view.goals[view.turn].length + 1}`
      : selection.tile === null
        ? "choose a tile"
        : selection.cell === null
          ? "choose a hex"
          : "place it";
  return update.mode === "duel" ? `Your turn: ${step}` : capital(step);
}

/** What to say before anything has happened on this screen. @param {P.KingView} view */
function firstWords({ phase }) {
  if (phase === "full") return "Restart to beat your best, or finish.";
  return phase === "draft"
    ? "Take a face-up goal, or draw one face down."
    : "Goals count at any turn, and mirrored.";
}
