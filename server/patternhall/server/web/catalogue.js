// The games and modes as the pages name them, and the people in their seats.

/** @import * as P from "./protocol.js" */
import { h } from "./ui/dom.js";
import { capital } from "./ui/format.js";

export const ARROWS = "hidden-patterns";
export const KING = "pattern-king";

/** @type {Record<string, string>} */
export const GAMES = { [ARROWS]: "Find Hidden Patterns", [KING]: "Pattern King" };

/** @type {Record<string, { game: string, name: string, about: string, seats: number }>} */
export const MODES = {
  show: { game: ARROWS, name: "Show rules", about: "Six rounds against the AI", seats: 2 },
  daily: { game: ARROWS, name: "Daily", about: "Today’s board, the same for all", seats: 1 },
  practice: { game: ARROWS, name: "Practice", about: "Three targets against the clock", seats: 1 },
  race: { game: ARROWS, name: "Race", about: "Two to eight, on one board", seats: 8 },
  duel: { game: KING, name: "Duel", about: "Head to head with the AI", seats: 2 },
  "high-score": { game: KING, name: "High Score", about: "Twelve goals, on your own", seats: 1 },
};

export const LEVELS = ["easy", "normal", "hard"];

/** @typedef {Pick<P.Listing, "game" | "mode" | "options" | "status">} Room */

/**
 * A server may have games that this page does not know.
 * @param {Pick<Room, "game" | "mode">} room
 */
export const isKnown = ({ game, mode }) => Object.hasOwn(MODES, mode) && MODES[mode].game === game;

/** @param {Pick<Room, "game" | "mode">} room */
export function roomName(room) {
  return isKnown(room)
    ? `${GAMES[room.game]} · ${MODES[room.mode].name}`
    : `${room.game} · ${room.mode}`;
}

/** Whether a game waits for as long as its players like (R3). @param {Room} room */
export function isSaved({ game, options, status }) {
  return status === "playing" && game === KING && !options.turn_seconds;
}

/** @param {Pick<Room, "options">} room */
export function optionWords({ options }) {
  return [
    options.turn_seconds ? `${options.turn_seconds} s a turn` : "",
    options.center === "wild" ? "wild centre" : "",
  ].filter(Boolean);
}

/** @param {P.Seat | null} seat */
export function seatName(seat) {
  if (!seat) return "Open seat";
  return seat.level ? `${capital(seat.level)} AI` : seat.name;
}

/**
 * A name, kept apart from the text around it, with a label if it is a program's.
 * @param {P.Seat | P.Player | null} who
 */
export function nameTag(who) {
  const isPlayer = who !== null && "bot" in who;
  const bot = isPlayer ? who.bot : who?.kind === "bot";
  // Anyone can call themselves "Hard AI", so the real one has its badge too.
  const level = !isPlayer && who?.level;
  const name = isPlayer ? who.name : level ? capital(level) : seatName(who);
  return h(
    "span.name",
    h("bdi", name),
    (bot || level) && [" ", h("span.badge", bot ? "Bot" : "AI")],
  );
}

/**
 * "You", or the name between marks that keep its script's direction from leaking into a sentence.
 * @param {P.Update} update
 * @param {number} seat
 */
export function who(update, seat) {
  return seat === update.seat ? "You" : `\u2068${seatName(update.seats[seat])}\u2069`;
}
