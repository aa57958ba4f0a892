// How players and seats are named on a page.

/** @import * as P from "../protocol.js" */
import { isModerator } from "../wire/bulletin.js";
import { h } from "./dom.js";
import { capital } from "./format.js";
import { lookalikeTag } from "./lookalikes.js";

/** "Level 3" or "Hard". @param {string} level */
export const levelName = (level) => (Number(level) ? `Level ${level}` : capital(level));

/** @param {P.Seat | null} seat */
export function seatName(seat) {
  if (!seat) return "Open seat";
  return seat.level ? `${levelName(seat.level)} AI` : seat.name;
}

/** What tells a name from its look-alikes. The AI has its badge. @param {P.Seat | P.Player | null} who */
export function tagOf(who) {
  const tag = who ? lookalikeTag(who) : "";
  return who && "level" in who && who.level ? "" : tag;
}

/**
 * A name, kept apart from the text around it, with a label if it is a program's or a moderator's.
 * @param {P.Seat | P.Player | null} who
 */
export function nameTag(who) {
  const isPlayer = who !== null && "bot" in who;
  const bot = isPlayer ? who.bot : who?.kind === "bot";
  // An older player may be called "Hard AI", so the real one has its badge too.
  const level = !isPlayer && who?.level;
  const name = isPlayer ? who.name : level ? levelName(level) : seatName(who);
  const tag = tagOf(who);
  return h(
    "span.name",
    h("bdi", name),
    (bot || level) && [" ", h("span.badge", bot ? "Bot" : "AI")],
    tag && [" ", h("span.twin", tag)],
    who && isModerator(who.id) && [" ", h("span.badge.moderator", { title: "Moderator" }, "Mod")],
  );
}

/**
 * Puts a user's text between marks that keep its script's direction from leaking into a sentence.
 * @param {string} text
 */
export const isolated = (text) => `\u2068${text}\u2069`;

/**
 * Draws a sentence for a place of fixed size, where a long name in it is cut short.
 * @param {string} sentence
 */
export const shortNames = (sentence) =>
  sentence.split(/(\u2068.*?\u2069)/).map((part, at) => (at % 2 ? h("span.short", part) : part));

/** Writes a name for a sentence. @param {P.Seat | P.Player | null} who */
export const nameInText = (who) =>
  `${isolated(who && "bot" in who ? who.name : seatName(who))} ${tagOf(who)}`.trimEnd();

/** @param {P.Update} update @param {number} seat */
export const who = (update, seat) =>
  seat === update.seat ? "You" : nameInText(update.seats[seat]);
