// Who is in a race: how far each has come, and in the end their places and times.

/** @import * as P from "../protocol.js" */
import { isAway } from "../game/frame.js";
import { drawBesideSeat } from "../registry/sections.js";
import { h } from "../ui/dom.js";
import { ordinal, range, stopwatch } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { endingOf, endingShown, endingWords, placeOf } from "./endings.js";

export const TARGETS = 3;
/** More would push the board off a phone's screen, so only the leaders are shown then. */
const MAX_RIVALS = 7;
const LEADERS = 3;

/**
 * The seat whose run a view shows, or null for a race's spectator.
 * @param {P.RunUpdate} update
 * @param {P.RunView} view
 */
export const runnerOf = ({ seats }, { rivals }) =>
  range(seats.length).find((seat) => rivals.every((rival) => rival.seat !== seat)) ?? null;

/**
 * Whether a run that is over got to its end. Until the race is over, only a cleared target has its
 * matches shown.
 * @param {P.RunUpdate} update
 * @param {P.RunView} view
 */
export function hasTime(update, view) {
  if (update.result) return update.result.scores[runnerOf(update, view) ?? 0] !== null;
  return view.target_number === TARGETS && view.matches[TARGETS - 1]?.length === view.found.length;
}

/** @param {P.RunUpdate} update @param {P.RunView} view */
export function drawRacers(update, view) {
  const runner = runnerOf(update, view);
  const { target_number, phase, time_ms } = view;
  const own = runner === null ? [] : [{ seat: runner, target_number, finished: phase === "over" }];
  /** Nobody is told if a rival has a time until the race is over (H21). @param {number} seat */
  function ending(seat) {
    if (seat !== runner && !update.result) return "Stopped";
    const ms =
      seat === runner ? (hasTime(update, view) ? time_ms : null) : update.result?.scores[seat];
    return typeof ms === "number"
      ? stopwatch(ms, true)
      : endingWords(endingShown(update, seat)).label;
  }

  const crowd = view.rivals.length > MAX_RIVALS;
  const shown = crowd ? view.rivals.toSorted(byProgress).slice(0, LEADERS) : view.rivals;
  const searching = view.rivals.filter((rival) => !rival.finished).length;

  return h(
    "ol.racers",
    { "aria-label": "Racers" },
    [...own, ...shown].map(({ seat, target_number, finished }) =>
      h(
        "li",
        { key: seat, class: { own: seat === runner } },
        nameTag(update.seats[seat]),
        !finished && isAway(update, seat) && h("small.away", "Away"),
        drawBesideSeat(update, seat),
        finished ? h("strong", ending(seat)) : drawProgress(target_number),
      ),
    ),
    crowd && h("li", { key: "rest" }, `${searching} searching`),
  );
}

/** Furthest first. @type {(a: P.Rival, b: P.Rival) => number} */
const byProgress = (a, b) => b.target_number - a.target_number || +b.finished - +a.finished;

/** @param {number} target */
function drawProgress(target) {
  return h(
    "span.progress",
    { role: "img", "aria-label": `on target ${target}` },
    range(TARGETS).map((at) =>
      h("i", { class: { done: at + 1 < target, now: at + 1 === target } }),
    ),
  );
}

/** @param {P.RunUpdate} update @param {P.Result} result */
export function drawPlaces(update, result) {
  const { scores } = result;
  const key = (/** @type {number} */ seat) => scores[seat] ?? Number.MAX_VALUE;
  const seats = range(scores.length).sort((a, b) => key(a) - key(b));
  return h(
    "ol.places",
    { "aria-label": "Places" },
    seats.map((seat) => {
      const time = scores[seat];
      return h(
        "li",
        { key: seat, class: { own: seat === update.seat } },
        h("span.place", time === null ? "–" : ordinal(placeOf(scores, time))),
        nameTag(update.seats[seat]),
        drawBesideSeat(update, seat),
        h(
          "strong",
          time === null ? endingWords(endingOf(result, seat)).label : stopwatch(time, true),
        ),
      );
    }),
  );
}
