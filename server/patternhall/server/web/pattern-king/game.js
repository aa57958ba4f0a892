// The screen of Pattern King, in both modes.

/** @import * as P from "../protocol.js" */
/** @import { GameView } from "../registry/catalogue.js" */
/** @import { Room } from "../wire/room.js" */
import { openCommentary } from "../game/commentary.js";
import { drawPlayers, drawStatus, sideOf, turnWords } from "../game/frame.js";
import { isTimed } from "../registry/catalogue.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { capital } from "../ui/format.js";
import { ARROW_KEYS, focus } from "../ui/keys.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { repeated } from "../ui/taps.js";
import { openAdvice } from "./advice.js";
import { bestAttempt } from "./best.js";
import { drawBoard } from "./board.js";
import { drawButtons, drawDecks, drawGoalRow, drawTileRow } from "./cards.js";
import { HAND, openGoals } from "./goals.js";
import { neighbour } from "./hexes.js";
import { latestMove } from "./recap.js";
import { actionWords, drawAction, kingRemark, tileOf, timeoutWarning } from "./remarks.js";
import { Selection } from "./selection.js";
import { marksToggle } from "./settings.js";
import { drawScores, openSolo } from "./solo.js";

/** @param {Room<P.KingUpdate>} room @param {AbortSignal} signal @returns {GameView} */
export function openKing(room, signal) {
  const selection = new Selection(room, signal);
  const commentary = openCommentary(room, kingRemark, signal, latestMove);
  const goals = openGoals(room, signal);
  const advice = openAdvice(room, selection, signal);
  const solo = room.update.mode === "high-score" ? openSolo(room, signal) : null;

  /** Of a finished High Score whose last attempt was not its best. @type {Expected<P.KingView> | null} */
  let best = null;

  function findBest() {
    const { room: code, view, result } = room.update;
    if (best || room.replaying || !result || !view || (view.best ?? -1) <= view.scores[0]) return;
    best = new Expected(bestAttempt(code, view, signal));
  }
  room.watch(findBest, signal);
  findBest();

  /** @param {P.KingAction | null} action */
  function send(action) {
    if (!action) return;
    advice.par.played(action);
    room.act(action);
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    const step = ARROW_KEYS[event.key];
    const onBoard = /** @type {Element} */ (event.target).matches(".cell");
    const letter = repeated(event) ? "" : event.key.toUpperCase();
    if (step && (onBoard || (selection.open && !selection.drafting))) {
      if (onBoard) selection.cursor = neighbour(selection.cursor, step);
      focus(`[data-cell="${selection.cursor}"]`);
    } else if (!selection.open) return;
    else if (/^[1-6]$/.test(letter)) selection.pressSlot(Number(letter) - 1);
    else if (letter === "B") selection.pressBurn(send);
    else if (letter === "D") send(selection.moves().draw);
    else if (letter === "P") send(selection.moves().confirm);
    else if (letter === "H") void advice.hint();
    else if (event.key === "Escape") selection.clear();
    else return;
    event.preventDefault();
  }

  /** @param {P.KingView} view @param {P.Judgement} [judgement] */
  function drawPlay(view, judgement) {
    const [played, advised] = [judgement?.played, judgement?.best ?? advice.current()?.action];
    const [playedSlot, advisedSlot] = [played, advised].map((action) =>
      action && "slot" in action ? action.slot : null,
    );
    const chosen =
      played?.type === "place"
        ? { cell: played.cell, tile: tileOf(played, view) }
        : selection.cell === null
          ? null
          : { cell: selection.cell, tile: selection.tile };
    return [
      h(
        "div.stage",
        view.phase === "draft"
          ? drawGoalRow(view, selection, advisedSlot)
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
      (room.replaying || view.phase === "draft" || view.phase === "place") &&
        drawTileRow(view, selection, { played: playedSlot, advised: advisedSlot }),
    ];
  }

  /** The headline gives advice only while the selection and the lit button follow it. @param {P.KingView} view */
  function words(view) {
    const [given, selected] = [advice.current(), advice.selected()];
    if (selection.burning)
      return {
        headline: "Choose a card to burn",
        detail: given ? adviceWords(given, view) : "A new card takes its place, and you play on.",
      };
    if (selected) {
      return {
        headline: `${selected.source}: ${actionWords(selected.action)}`,
        detail: advice.words() || "Press the lit button to follow it.",
      };
    }
    const warning = !room.replaying && timeoutWarning(room.update);
    const news = given
      ? adviceWords(given, view)
      : advice.words() ||
        commentary.latest() ||
        (!warning && !room.replaying && firstWords(room, view));
    return {
      headline: headline(room, view, selection),
      detail: [warning && [h("span.remark.bad", warning), " "], news],
    };
  }

  /** @param {{ source: string, action: P.Action }} given @param {P.KingView} view */
  function adviceWords({ source, action }, view) {
    const cost = advice.par.action() ? " Any other move ends the line." : "";
    return [`${source}: `, drawAction(action, view), `.${cost}`];
  }

  return {
    key,
    draw({ status, result, stepper, aside, tools, judgement }) {
      const { update } = room;
      const view = best?.reply ?? /** @type {P.KingView} */ (update.view);
      const seated = update.seat !== null && update.status === "playing";
      const full = view.phase === "full";
      return h(
        `div.game.king-game.${update.mode}`,
        { class: { drafting: view.phase === "draft", warns: !room.replaying && isTimed(update) } },
        solo ? drawScores(view, advice.par.found()) : drawPlayers(update, view.scores, view.turn),
        status || drawStatus(room, { ...words(view), phaseMs: view.phase_ms }),
        h(
          "div.table",
          best ? best.draw(drawPlay, "Finding the best attempt…") : drawPlay(view, judgement),
          full && !room.replaying && h("div.par", advice.par.drawButton()),
          stepper ||
            (seated &&
              (full
                ? h("div.controls", solo?.drawButtons(true))
                : drawButtons(
                    selection,
                    Boolean(solo) || view.phase !== "draft",
                    send,
                    advice.selected()?.action,
                  ))),
        ),
        result,
        goals.draw(view),
        h(
          "div.more",
          aside,
          h(
            "div.tools",
            !room.replaying && [
              !full && advice.drawButton(),
              seated && !full && solo?.drawButtons(false),
              !full && advice.par.drawButton(),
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
      ? `choose goal ${view.goals[view.turn].length + 1} of ${HAND[update.mode]}`
      : selection.tile === null
        ? "choose a tile"
        : selection.cell === null
          ? "choose a hex"
          : "place it";
  return update.mode === "duel" ? `Your turn: ${step}` : capital(step);
}

/**
 * What to say before anything has happened on this screen.
 * @param {Room<P.KingUpdate>} room
 * @param {P.KingView} view
 */
function firstWords({ update: { prompt } }, { phase }) {
  if (phase === "full") return prompt ? "Restart to beat your best, or finish." : "";
  if (phase !== "draft") return "Goals count rotated, and mirrored.";
  return prompt ? "Take a face-up goal, or draw one face down." : "The goals are chosen first.";
}

addStylesheet(import.meta.resolve("./board.css"));
addStylesheet(import.meta.resolve("./goals.css"));
addStylesheet(import.meta.resolve("./advice.css"));
addStylesheet(import.meta.resolve("./layout.css"));
