// The AI's judgement of each placement in a finished duel.

/** @import * as P from "../protocol.js" */
import { sideOf, sides } from "../game/frame.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { who } from "../ui/names.js";
import { request } from "../wire/connection.js";
import { CELLS } from "./hexes.js";
import { drawAction } from "./remarks.js";

/** Below this many expected points, a move is as good as the AI's. */
const SLIGHT = 0.05;
const COSTLY = 2;

/**
 * @param {P.Update} ending
 * @param {P.KingStep[]} steps
 * @param {(step: number) => void} jump
 * @param {AbortSignal} signal
 */
export function openReview(ending, steps, jump, signal) {
  const review = new Expected(
    request("review", { room: ending.room }, signal).then((reply) => {
      jump(reply.placements[0]?.step ?? 0);
      return reply.placements;
    }),
  );
  /** @param {number} step */
  const judgementAt = (step) => review.reply?.find((judgement) => judgement.step === step);
  /** @param {P.Judgement} judgement */
  const cellOf = ({ played }) => (played.type === "place" ? CELLS[played.cell].name : "");

  /** @param {number} step */
  function drawVerdict(step) {
    if (!review.reply)
      return h(
        "div.status",
        review.draw(() => null, "The AI is judging each placement…"),
      );
    const judgement = judgementAt(step);
    if (!judgement) return null;
    const { seat, best, points_lost } = judgement;
    const fine = points_lost < SLIGHT;
    const scored = steps[step + 1].view.scores[seat] - steps[step].view.scores[seat];
    const played = `${who(ending, seat)} played ${cellOf(judgement)}`;
    return h(
      "div.status.judged",
      h(
        "div.words",
        { "aria-live": "polite" },
        h("h2", scored ? `${played} for ${count(scored, "point")}` : played),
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
        h(
          "p.legend",
          h("span.chosen", "Played"),
          h("span.advised", "AI’s choice"),
          h("span.last", "Move before"),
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
        sides(ending).map((seat) => {
          const own = (review.reply ?? []).filter((judgement) => judgement.seat === seat);
          const total = own.reduce((sum, { points_lost }) => sum + points_lost, 0);
          return h(
            `div.${sideOf(ending, seat)}`,
            h("h3", h("span.token"), `${who(ending, seat)}: ${total.toFixed(1)}`),
            h(
              "div.moves",
              own.map((judgement) => drawMove(judgement, step)),
            ),
          );
        }),
      )
    );
  }

  /** @param {P.Judgement} judgement @param {number} shown */
  function drawMove(judgement, shown) {
    const { step, points_lost } = judgement;
    function show() {
      jump(step);
      // On a phone this list is below the board.
      scrollTo(0, 0);
    }
    const props = { type: "button", "aria-pressed": step === shown, onclick: show };
    return h(
      "button",
      { ...props, class: { costly: points_lost >= COSTLY } },
      h("small", cellOf(judgement)),
      " ",
      points_lost < SLIGHT ? "0" : points_lost.toFixed(1),
    );
  }

  return { judgementAt, drawVerdict, drawList };
}
