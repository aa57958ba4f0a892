// The parts that every game's screen is made of: who plays, whose move it is, and what happened.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Room } from "../wire/room.js" */
import { drawBesideSeat } from "../registry/sections.js";
import { h } from "../ui/dom.js";
import { score, stopwatch } from "../ui/format.js";
import { nameTag, shortNames, who } from "../ui/names.js";
import { connection } from "../wire/connection.js";
import { verdict } from "./verdict.js";
import { drawWarning } from "./warnings.js";

const HURRY_MS = 3000;

/** The two seats from left to right: yours comes first. @param {P.Update} update */
export const sides = (update) => (update.seat === 1 ? [1, 0] : [0, 1]);

/**
 * The class that gives a seat its colour and its mark.
 * @type {(update: P.Update, seat: number) => "side-0" | "side-1"}
 */
export const sideOf = (update, seat) => (sides(update)[0] === seat ? "side-0" : "side-1");

/** @param {P.Update} update @param {number} seat */
export function isAway(update, seat) {
  const occupant = update.seats[seat];
  return (
    update.status !== "over" && occupant !== null && occupant.kind !== "ai" && !occupant.connected
  );
}

/** @param {P.Update} update @param {number[]} scores @param {number | null} turn */
export function drawPlayers(update, scores, turn) {
  return h(
    "div.players",
    sides(update).map((seat) =>
      h(
        `div.player.${sideOf(update, seat)}`,
        { class: { moving: seat === turn } },
        h("span.token"),
        h(
          "span.who",
          nameTag(update.seats[seat]),
          seat === update.seat && h("small", "You"),
          h(
            "span.notes",
            isAway(update, seat) && h("small.away", "Away"),
            drawBesideSeat(update, seat),
          ),
        ),
        h("strong.score", { key: scores[seat] }, score(scores[seat]), h("span.unseen", " points")),
      ),
    ),
  );
}

/**
 * Says whose turn it is. A player is not given the name, which could add a line and move the board
 * between turns.
 * @param {P.Update} update
 * @param {number} seat
 */
export function turnWords(update, seat, what = "turn") {
  // Only a replay shows a turn of a game that is over.
  if (seat === update.seat) return `${update.status === "over" ? "It was your" : "Your"} ${what}`;
  return `${update.seat === null ? who(update, seat) : "Opponent"}’s ${what}`;
}

/**
 * Draws what is happening, in a box of fixed height. In the end, that is the result.
 * @param {Room} room
 * @param {{ headline: string, detail: Child, phaseMs?: number | null, clock?: Child }} parts
 *   `phaseMs` is the full length of a phase that counts down
 */
export function drawStatus(room, { headline, detail, phaseMs, clock }) {
  const { update } = room;
  const leftMs = phaseMs ? room.clockMs() : null;
  const hurry = leftMs !== null && leftMs < HURRY_MS && update.prompt !== null;
  const stale = connection.state !== "online" && !room.replaying;
  const ended = update.result && verdict(update, update.result);
  const won = update.seat !== null && update.result?.winners.includes(update.seat);
  const title = ended?.headline ?? (update.paused ? "Waiting for everyone to return" : headline);
  return h(
    "div.status.steady",
    { class: { ours: update.prompt, hurry, ended, won } },
    h(
      "div.words",
      h("h2", { "aria-live": "polite" }, shortNames(title)),
      drawWarning(room),
      h(
        "p",
        ended ? shortNames(ended.detail) : typeof detail === "string" ? shortNames(detail) : detail,
      ),
    ),
    clock,
    phaseMs &&
      leftMs !== null &&
      !stale && [
        h("span.clock", { role: "timer", "aria-label": "Time left" }, clockFace(leftMs)),
        h("span.fuse", { key: update.seq, vars: { left: Math.min(1, leftMs / phaseMs) } }),
      ],
  );
}

/** Covers the empty board before a game. @param {Room} room @param {Child} content */
export function drawCountdown(room, content) {
  const seconds = Math.max(1, Math.ceil((room.clockMs() ?? 0) / 1000));
  return h(
    "div.countdown",
    !room.replaying && h("strong.count", { key: seconds }, seconds),
    content,
  );
}

/** @param {number} ms */
function clockFace(ms) {
  const seconds = Math.ceil(ms / 1000);
  return seconds < 60 ? seconds : stopwatch(seconds * 1000);
}
