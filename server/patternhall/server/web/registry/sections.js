// The places on shared pages that a feature can add to, without editing those pages.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Expected } from "../ui/expected.js" */
import { card } from "../ui/controls.js";
import { BOARD_SCREENS } from "./on-demand.js";
import { here } from "./routes.js";

/**
 * A section is opened with its page, and returns the function that draws it.
 * @typedef {(signal: AbortSignal, profile: Expected<P.ProfilePage>) => () => Child} OpenSection
 */

/** @type {Record<"home" | "profile", { order: number, open: OpenSection }[]>} */
const pages = { home: [], profile: [] };

/** @type {Record<"nav" | "banners" | "footer", (() => Child)[]>} */
const shell = { nav: [], banners: [], footer: [] };

/**
 * @param {keyof typeof pages} page
 * @param {number} order a lower one stands higher on the page
 * @param {OpenSection} open
 */
export function addSection(page, order, open) {
  pages[page].push({ order, open });
  pages[page].sort((one, other) => one.order - other.order);
}

/**
 * @param {keyof typeof pages} page
 * @param {AbortSignal} signal
 * @param {Expected<P.ProfilePage>} profile
 */
export function openSections(page, signal, profile) {
  const sections = pages[page].map(({ open }) => open(signal, profile));
  return () => sections.map((draw) => draw());
}

/**
 * A panel is a card below the games on the home page. It says whether it is empty, and gives no
 * card then: the empty ones share one line. Until it knows, it gives nothing.
 * @typedef {{ card?: Child, isEmpty?: boolean }} Panel
 */

/** @type {{ order: number, holds: string, draw: () => Panel }[]} */
export const panels = [];

/**
 * @param {number} order
 * @param {string} holds what it lists, such as "open rooms"
 * @param {() => Panel} draw
 */
export function addPanel(order, holds, draw) {
  panels.push({ order, holds, draw });
  panels.sort((one, other) => one.order - other.order);
}

/**
 * Makes a panel of a list in a reply.
 * @template Reply
 * @param {string} title
 * @param {Expected<Reply>} expected
 * @param {(reply: Reply) => Child} drawList gives nothing if the list is empty
 * @returns {Panel}
 */
export function listPanel(title, expected, drawList) {
  if (!expected.reply && !expected.problem) return {};
  const list = expected.draw(drawList);
  return list ? { card: card(title, list) } : { isEmpty: true };
}

/**
 * Adds something that shows on every screen.
 * @param {keyof typeof shell} place
 * @param {() => Child} draw
 */
export function addToShell(place, draw) {
  shell[place].push(draw);
}

/** @param {keyof typeof shell} place */
export const drawAdded = (place) => shell[place].map((draw) => draw());

/** @type {((update: P.Update, seat: number) => Child)[]} */
const besideSeats = [];

/** Adds something beside each player's name in a room. @param {(typeof besideSeats)[number]} draw */
export function addBesideSeats(draw) {
  besideSeats.push(draw);
}

/** @param {P.Update} update @param {number} seat */
export const drawBesideSeat = (update, seat) => besideSeats.map((draw) => draw(update, seat));

export const isOverBoard = () => BOARD_SCREENS.includes(here()[0]);

/**
 * Adds a banner that can wait. It stands above a page, but under a game, whose board must not move.
 * @param {() => Child} draw
 */
export function addBanner(draw) {
  addToShell("banners", () => !isOverBoard() && draw());
  addToShell("footer", () => isOverBoard() && draw());
}
