// How players and seats are named on a page.

/** @import * as P from "./protocol.js" */
import { h } from "./ui/dom.js";
import { capital } from "./ui/format.js";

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
