// The events of Find Hidden Patterns in words.

/** @import { Remark } from "../game/commentary.js" */
/** @import * as P from "../protocol.js" */
import { signed } from "../ui/format.js";
import { who } from "../ui/names.js";

export const MAX_PASSES = 6;

const VERDICTS = { match: "is a match", repeat: "was already found", wrong: "is no match" };
const ROUND_ENDS = {
  end: "",
  passes: "Six passes in a row end the round.",
  turns: "100 turns end the round.",
};

/** @param {P.ShowEvent} event @param {P.ShowUpdate} update @returns {Remark | null} */
export function showRemark(event, update) {
  switch (event.type) {
    case "round_started":
      return {
        text: `Round ${event.round} has a new ${event.round === 4 ? "board and " : ""}target.`,
      };
    case "answered": {
      const verdict = `${event.square} ${VERDICTS[event.verdict]}`;
      const text = `${who(update, event.seat)}: ${verdict}, ${signed(event.points)}.`;
      return { text, seat: event.seat, tone: event.points > 0 ? "good" : "bad" };
    }
    case "called_end": {
      const how = event.right ? "rightly" : "too soon";
      const text = `${who(update, event.seat)} called End ${how}, ${signed(event.points)}.`;
      return { text, seat: event.seat, tone: event.right ? "good" : "bad" };
    }
    case "passed":
      // Leaving a bonus window is no news, and would hide the find before it.
      if (event.bonus)
        return update.status === "over"
          ? { text: `${who(update, event.seat)} did not call End.` }
          : null;
      return {
        text: `${who(update, event.seat)} ${event.timeout ? "ran out of time" : "passed"}${passesWords(update)}.`,
      };
    case "round_over":
      return ROUND_ENDS[event.reason] ? { text: ROUND_ENDS[event.reason] } : null;
    default:
      return null;
  }
}

/** @param {P.ShowUpdate} update */
function passesWords({ view }) {
  const left = MAX_PASSES - (view?.passes ?? 0);
  if (view?.phase !== "turn" || left > 2) return "";
  return left === 1 ? ": one more pass ends the round" : ": two more passes end the round";
}

/** @param {P.RunEvent} event @param {P.RunUpdate} update @returns {Remark | null} */
export function runRemark(event, update) {
  const rival = "seat" in event && update.view?.rivals.some(({ seat }) => seat === event.seat);
  switch (event.type) {
    case "answered":
      return penalised(`${event.square} ${VERDICTS[event.verdict]}`, event);
    case "called_end":
      return penalised(event.right ? "Target cleared" : "There is more to find", event);
    case "advanced":
      return rival
        ? { text: `${who(update, event.seat)} reached target ${event.target_number}.` }
        : null;
    case "run_over":
      return rival ? { text: `${who(update, event.seat)} has stopped.` } : null;
    default:
      return null;
  }
}

/** @param {string} text @param {{ seat: number, penalty_ms: number }} event @returns {Remark} */
function penalised(text, { seat, penalty_ms }) {
  return penalty_ms
    ? { text: `${text}: +${penalty_ms / 1000} s.`, tone: "bad", seat }
    : { text: `${text}.`, tone: "good", seat };
}
