// What the agenda's games mean to a player: which run, which wait for them, and which presses most.

/** @import * as P from "../protocol.js" */
/** @import { Seating } from "../registry/catalogue.js" */
import { MODES } from "../registry/catalogue.js";
import { here } from "../registry/routes.js";
import { fewListed } from "../ui/format.js";
import { nameInText } from "../ui/names.js";
import { isPeeked, normalised } from "../wire/rooms.js";
import { agenda } from "./store.js";

/** @typedef {P.AgendaGame} Game */

/** The code of the room whose page is open, or "". */
export function shownRoom() {
  const [screen, code = ""] = here();
  return screen === "room" || screen === "watch" ? normalised(code) : "";
}

/** Whether the screen tells of a room, as its own or as the rematch. @param {string} code */
export const isOnScreen = (code) => code === shownRoom() || isPeeked(code);

/** @param {string} code */
export const gameIn = (code) => agenda.games.find(({ room }) => room === code);

/** @param {string} code */
export const offerIn = (code) => agenda.offers.find(({ room }) => room === code);

/** @param {Game} game */
export const isUnderWay = ({ status, done }) => status === "playing" && !done;

/** @param {Game} game */
export const isTicking = (game) => game.timed && isUnderWay(game);

/** The other seats that are taken. @param {Seating} game */
export const rivalsIn = ({ seat, seats }) =>
  seats.flatMap((rival, at) => (rival && at !== seat ? [rival] : []));

/** @param {Seating} game */
export const isAgainstPlayer = (game) => rivalsIn(game).some(({ level }) => !level);

/** Whether an opponent waits for our move. @param {Game} game */
export const isOurTurn = ({ your_turn, mode }) => your_turn && !!MODES[mode].takesTurns;

/** @param {Game} game */
export const isSlow = (game) => !game.timed && isAgainstPlayer(game);

/** A timed game against the AI, which goes on taking its turns while we are away. @param {Game} game */
export const isAiDuel = (game) =>
  isTicking(game) && !!MODES[game.mode].takesTurns && !isAgainstPlayer(game);

/** The slow games that wait for our move, the longest wait first. */
export const slowTurns = () =>
  agenda.games
    .filter((game) => isSlow(game) && isOurTurn(game))
    .sort((one, other) => other.waited_ms - one.waited_ms);

/** The game with a running clock that is on the screen, if we play in it. */
export const tickingHere = () =>
  agenda.games.find((game) => game.room === shownRoom() && isTicking(game));

/**
 * The games with a running clock that may call for the player, the most pressing first. While one
 * is against another player, those against the AI or alone keep quiet.
 */
export function calling() {
  const ticking = agenda.games.filter(isTicking);
  const busy = ticking.filter((game) => game.busy);
  const leftMs = (/** @type {Game} */ game) => game.clock_ms ?? Number.MAX_SAFE_INTEGER;
  return (busy.length ? busy : ticking).sort(
    (one, other) => +isOurTurn(other) - +isOurTurn(one) || leftMs(one) - leftMs(other),
  );
}

/** Names a game for a sentence: `Duel against Bo`. @param {Seating} game */
export function gameWords(game) {
  const rivals = rivalsIn(game).map(nameInText);
  return `${MODES[game.mode].name}${rivals.length ? ` against ${fewListed(rivals)}` : ""}`;
}
