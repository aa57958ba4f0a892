// What the shell knows of a game, and the games that it has. `games.js` lists them.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Room } from "../wire/room.js" */

/**
 * @typedef {object} Game
 * @property {string} id as in the protocol; also a CSS class of its card and of its rows in lists
 * @property {string} name
 * @property {string} pitch a sentence for the home page
 * @property {Record<string, Omit<Mode, "game">>} modes by id, which no other game may use
 * @property {string} matchMode the mode of a quick match
 * @property {() => Child} drawArt the picture on the home page
 * @property {() => Child} drawHelp
 * @property {() => Lesson} [lesson] on the screen `learn` only
 * @property {{ label: string, href: string }} firstGame where its help and lesson send a beginner
 * @property {(room: Room<any>, signal: AbortSignal) => GameView} openView for play and replays
 * @property {(options: P.Listing["options"]) => string[]} [optionWords]
 * @property {(options: Record<string, unknown>) => boolean} [isUntimed] it waits for its players
 * @property {{ label: string, screen: string }[]} [rankings] tabs beside the leaderboards
 * @property {(profile: P.ProfilePage) => Child} [drawStats] beside the ratings on your page
 * @property {() => Child} [drawSettings]
 */

/**
 * @typedef {object} Mode
 * @property {string} game
 * @property {string} name
 * @property {string} about
 * @property {number} seats the most that it has
 * @property {boolean} [takesTurns] a prompt means that an opponent is waiting
 * @property {string} [aboveFirstLevel] what changes from level 2 on, besides the AI's strength
 * @property {boolean} [noSpectators]
 * @property {boolean} [ranked] a day's first attempt counts, so no other game should interrupt it
 * @property {(signal: AbortSignal) => Promise<boolean>} [wouldCount] that attempt is still to come
 * @property {boolean} [runsWithoutYou] its time runs on while the player is away
 * @property {string} [givingUp] what giving up means; without it there is no such button
 * @property {(game: Seating, result: P.Result) => Verdict} [verdict] unless it is a duel's
 * @property {(game: P.PastGame) => string} [outcome] for the history, unless winning says it all
 * @property {(steps: any[], ending: P.Update) => P.ReplayStep[]} [reveal] a replay without secrets
 * @property {(profile: P.ProfilePage) => Child} [drawBadge] beside its name on the home page
 * @property {(live?: boolean, given?: P.Listing["options"]) => OptionsForm} [openOptions] its part of the form for a room
 * @property {(ending: P.Update, signal: AbortSignal) => ResultPart} [openResult] for a player
 * @property {(ending: P.Update) => boolean} [hasReview]
 * @property {(ending: P.Update, steps: any[], jump: (step: number) => void, signal: AbortSignal) => Review} [openReview]
 */

/**
 * @typedef {{ mode: string, seat: number | null, seats: (P.Seat | null)[] }} Seating
 * @typedef {{ headline: string, detail: string }} Verdict
 * @typedef {{
 *   draw(listed: boolean, bots?: boolean): Child,
 *   options(listed: boolean, bots?: boolean): P.Create["options"],
 * }} OptionsForm
 * @typedef {{ note(): string, drawButtons(): Child }} ResultPart
 * @typedef {{
 *   drawVerdict(step: number): Child,
 *   drawList(step: number): Child,
 *   drawLegend(): Child,
 *   judgementAt(step: number): P.Judgement | undefined,
 * }} Review
 * @typedef {Pick<P.Listing, "game" | "mode" | "options" | "status">} Summary
 */

/**
 * @typedef {object} Lesson
 * @property {string} mode whose screen it uses
 * @property {LessonStep[]} steps
 * @property {string[]} closing what a real game adds, a paragraph each
 */

/**
 * @typedef {object} LessonStep
 * @property {string} title
 * @property {string} task
 * @property {P.Update["view"]} view the position that it starts from
 * @property {(view: any) => P.Action["type"][]} offers
 * @property {(action: any, view: any) => LessonReply} reply
 * @property {(view: any) => LessonReply} show gives the answer away
 * @property {string} [look] for the lesson's stylesheet, which sees it as `data-look`
 */

/**
 * What a lesson says to a try. `leadsTo` ends the step: the player goes on, or starts it again.
 * @typedef {object} LessonReply
 * @property {string} words
 * @property {"good" | "bad"} [tone]
 * @property {Child} [picture]
 * @property {P.Update["view"]} [view]
 * @property {P.Update["events"]} [events]
 * @property {P.Action} [advised]
 * @property {"next" | "again"} [leadsTo]
 */

/**
 * What a room or a replay puts into a game's layout. `status` takes the place of the status line,
 * and `stepper` that of the player's buttons. `result` follows the board once the game is over.
 * @typedef {{ status?: Child, result?: Child, stepper?: Child, aside?: Child, tools?: Child, judgement?: P.Judgement }} Slots
 * @typedef {{ draw(slots: Slots): Child, key(event: KeyboardEvent): void }} GameView
 */

/** The games by id, in the order of `games.js`. @type {Record<string, Game>} */
export const GAMES = Object.create(null);

/** The modes by id. @type {Record<string, Mode>} */
export const MODES = Object.create(null);

/** @param {Game} game */
export function addGame(game) {
  GAMES[game.id] = game;
  for (const [id, mode] of Object.entries(game.modes)) {
    if (id in MODES) throw new Error(`${MODES[id].game} already has a mode called ${id}`);
    MODES[id] = { ...mode, game: game.id };
  }
}

export const allGames = () => Object.values(GAMES);

/** Each game's id and name, for a `choice`. @returns {[string, string][]} */
export const gameChoices = () => allGames().map(({ id, name }) => [id, name]);

/**
 * A server may have games that this page does not know.
 * @param {Pick<Summary, "game" | "mode">} room
 */
export const isKnown = ({ game, mode }) => MODES[mode]?.game === game;

/** @param {Pick<Summary, "game" | "mode">} room */
export function roomName(room) {
  return isKnown(room)
    ? `${GAMES[room.game].name} · ${MODES[room.mode].name}`
    : `${room.game} · ${room.mode}`;
}

/** Whether a room's game has a clock. @param {{ game: string, options: Record<string, unknown> }} room */
export const isTimed = ({ game, options }) => !GAMES[game]?.isUntimed?.(options);

/** @param {Pick<Summary, "game" | "options">} room */
export const optionWords = ({ game, options }) => GAMES[game]?.optionWords?.(options) ?? [];
