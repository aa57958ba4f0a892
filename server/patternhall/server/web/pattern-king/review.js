// The AI's judgement of each placement in a finished duel.

/** @import * as P from "../protocol.js" */
import { sideOf, sides } from "../game/frame.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { shortNames, who } from "../ui/names.js";
import { request } from "../wire/connection.js";
import { CELLS } from "./hexes.js";
import { drawAction } from "./remarks.js";

/** Below this many expected points, a move is as good as the AI's. */
const SLIGHT = 0.05;
const COSTLY = 2;

/**
 * A placement in the list. One that the server made at a time-out is not judged.
 * @typedef {{ step: number, cell: string, lost: number | null }} Move
 */

/**
 * @param {P.Update} ending
 * @param {P.KingStep[]} steps
 * @param {(step: number) => void} jump
 * @param {AbortSignal} signal
 */
export function openReview(ending, steps, jump, signal) {
  /** @type {P.Judgement[]} */
  let placements = [];
  const review = new Expected(
    request("review", { room: ending.room }, signal).then((reply) => {
      ({ placements } = reply);
      jump(placements[0]?.step ?? 0);
      return placements;
    }),
  );
  /** @param {number} step */
  const judgementAt = (step) => placements.find((judgement) => judgement.step === step);
  /** @param {P.Judgement} judgement */
  const cellOf = ({ played }) => (played.type === "place" ? CELLS[played.cell].name : "");

  /** What a placement scored, for either seat. @param {P.Judgement} judgement */
  function pointsWords({ step, seat }) {
    const [own, given] = [seat, 1 - seat].map(
      (side) => steps[step + 1].view.scores[side] - steps[step].view.scores[side],
    );
    const scored = own ? ` for ${count(own, "point")}` : "";
    return given ? `${scored} and gave away ${own ? given : count(given, "point")}` : scored;
  }

  /** The steps at which the server placed a tile for a seat. @param {number} seat */
  const timeouts = (seat) =>
    steps.flatMap(({ events }, step) => {
      const placed = events.find((event) => event.type === "placed");
      const late = events.some(({ type }) => type === "timed_out");
      return late && placed?.seat === seat ? { step, cell: placed.cell } : [];
    });

  /** @param {number} step */
  function drawVerdict(step) {
    if (!review.reply)
      return h(
        "div.status.steady",
        review.draw(() => null, "The AI is judging each placement…"),
      );
    const judgement = judgementAt(step);
    if (!judgement) return null;
    const { seat, best, points_lost } = judgement;
    const fine = points_lost < SLIGHT;
    return h(
      "div.status.steady",
      h(
        "div.words",
        { "aria-live": "polite" },
        h(
          "h2",
          shortNames(`${who(ending, seat)} played ${cellOf(judgement)}`),
          pointsWords(judgement),
        ),
        h(
          "p",
          fine
            ? "The AI sees nothing better."
            : [
                "The AI would ",
                drawAction(best, steps[step].view),
                `, and expects to end ${points_lost.toFixed(1)} points better off.`,
              ],
        ),
      ),
    );
  }

  /** @param {number} step */
  function drawList(step) {
    return (
      review.reply &&
      h(
        "section.review",
        { "aria-label": "Expected points lost" },
        h("h2", "Expected points lost"),
        h("p.aside", "How much better the AI expects the game to end after its own choice."),
        sides(ending).map((seat) => drawSeat(seat, step)),
      )
    );
  }

  /** @param {number} seat @param {number} shown */
  function drawSeat(seat, shown) {
    const own = placements.filter((judgement) => judgement.seat === seat);
    const late = timeouts(seat);
    const lost = own.reduce((sum, { points_lost }) => sum + points_lost, 0);
    const total = own.length ? lost.toFixed(1) : "no move to judge";
    const unjudged = late.length ? `, and ${count(late.length, "time-out")}` : "";
    /** @type {Move[]} */
    const moves = [
      ...own.map((it) => ({ step: it.step, cell: cellOf(it), lost: it.points_lost })),
      ...late.map(({ step, cell }) => ({ step, cell: CELLS[cell].name, lost: null })),
    ];
    return h(
      `div.${sideOf(ending, seat)}`,
      h("h3", h("span.token"), `${who(ending, seat)}: ${total}${unjudged}`),
      h(
        "div.moves",
        moves.sort((a, b) => a.step - b.step).map((move) => drawMove(move, shown)),
      ),
    );
  }

  /** @param {Move} move @param {number} shown */
  function drawMove({ step, cell, lost }, shown) {
    function show() {
      jump(step);
      // On a phone this list is below the board.
      scrollTo(0, 0);
    }
    const props = { type: "button", "aria-pressed": step === shown, onclick: show };
    return h(
      "button",
      { ...props, class: { costly: (lost ?? 0) >= COSTLY } },
      h("small", cell),
      " ",
      lost === null ? "late" : lost < SLIGHT ? "0" : lost.toFixed(1),
    );
  }

  return { judgementAt, drawVerdict, drawList, drawLegend };
}

const drawLegend = () =>
  h(
    "p.legend",
    h("span.chosen", "Played"),
    h("span.advised", "AI’s choice"),
    h("span.last", "Move before"),
  );
