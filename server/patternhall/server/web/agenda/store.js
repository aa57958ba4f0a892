// The player's agenda, as the server last told it. Every prompt, list, title and sound about their
// games, offers, search and tournaments is drawn from here, and no screen keeps a copy.

/** @import * as P from "../protocol.js" */
import { isKnown } from "../registry/catalogue.js";
import { redraw } from "../ui/dom.js";
import { connection, listen, request } from "../wire/connection.js";
import { outdate } from "../wire/fresh.js";
import { Refusal } from "../wire/refusal.js";

/** @typedef {Omit<P.AgendaChanged, "type">} Agenda */

/** @type {Agenda} */
const EMPTY = { games: [], offers: [], search: null, tournaments: [], news: [] };

export const agenda = { ...EMPTY };

/** @type {((before: Agenda | null) => void)[]} */
const listeners = [];
let toldAt = 0;
let told = false;
let answered = () => {};
let asking = new AbortController();

/**
 * Calls a listener after each change, with the agenda before it. That is null for a page's first.
 * @param {(before: Agenda | null) => void} listener
 */
export const onChange = (listener) => listeners.push(listener);

/** Settles once the server has answered, or has refused to. @type {Promise<void>} */
export const agendaKnown = new Promise((resolve) => (answered = resolve));

/** How long ago the agenda's times were true. */
export const sinceToldMs = () => performance.now() - toldAt;

/** What is left now of one of the agenda's times. @param {number} ms */
export const leftOf = (ms) => Math.max(0, ms - sinceToldMs());

/**
 * Asks for the agenda. Pushes are gathered for a moment, so a decision that must not rest on a game
 * that has just ended waits for this.
 * @param {AbortSignal} [signal]
 */
export async function renewAgenda(signal) {
  receive(await request("agenda", { follow: true }, signal));
}

/** @param {Agenda} now */
function receive({ games, offers, search, tournaments, news }) {
  const before = told ? { ...agenda } : null;
  games = games.filter(isKnown);
  Object.assign(agenda, { games, offers: offers.filter(isKnown), search, tournaments, news });
  [told, toldAt] = [true, performance.now()];
  connection.hurried = games.some((game) => game.timed && game.status === "playing" && !game.done);
  answered();
  if (before && hasEnded(before)) outdate();
  for (const listener of listeners) listener(before);
  redraw();
}

/** Whether something has happened that ratings, streaks and histories show. @param {Agenda} before */
function hasEnded(before) {
  const stages = (/** @type {Agenda} */ { tournaments }) =>
    tournaments.map(({ tournament, status }) => tournament + status).join();
  const unfinished = new Set(agenda.games.map(({ room }) => room));
  return (
    before.games.some(({ room }) => !unfinished.has(room)) || stages(before) !== stages(agenda)
  );
}

async function follow() {
  asking.abort();
  const { signal } = (asking = new AbortController());
  try {
    await renewAgenda(signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    answered();
    const retry = () => signal.aborted || connection.state !== "online" || follow();
    if (error.passing) setTimeout(retry, error.retryMs);
  }
}

listen("agenda", receive);
listen("welcome", follow);
listen("turned away", () => receive(EMPTY));
