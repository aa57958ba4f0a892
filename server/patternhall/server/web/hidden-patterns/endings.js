// How a run ended: its place, or why it has no time, in words (R8).

/** @import * as P from "../protocol.js" */

/** @param {string} label @param {string} you @param {string} [other] */
const words = (label, you, other = you) => ({ label, you, other });

const UNKNOWN = words("Did not finish", "did not finish");
/** @type {Record<string, ReturnType<typeof words>>} */
const ENDINGS = {
  gave_up: words("Gave up", "gave up"),
  resigned: words("Gave up", "gave up"),
  timeout: words("Out of time", "ran out of time"),
  idle: words("Idle", "were idle too long", "was idle too long"),
  stopped: words("Was stopped", "were stopped", "was stopped"),
  absent: words("Never came", "never came"),
};

/**
 * A label, and what is said of "you" and of another player.
 * @param {string | null | undefined} ending
 */
export const endingWords = (ending) => ENDINGS[ending ?? ""] ?? UNKNOWN;

/** A race of rules 1 kept no endings. @param {P.Result} result @param {number} seat */
export const endingOf = ({ endings, scores, reason }, seat) =>
  endings?.[seat] ?? (scores.length === 1 ? reason : null);

/** The ending of the run that an update shows. @param {P.Update} update @param {number} seat */
export const endingShown = ({ result, ending, seat: own }, seat) =>
  result ? endingOf(result, seat) : seat === own ? ending : null;

/** Equal times share a place. @param {(number | null)[]} times @param {number} time */
export const placeOf = (times, time) =>
  times.filter((other) => other !== null && other < time).length + 1;
