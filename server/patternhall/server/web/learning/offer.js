// Offers a game's lesson to a player who has never played that game.

/** @import { Screen } from "../registry/routes.js" */
import { agenda, agendaKnown } from "../agenda/store.js";
import { GAMES, allGames } from "../registry/catalogue.js";
import { loadScreen } from "../registry/on-demand.js";
import { here, to } from "../registry/routes.js";
import { busy, button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { recall, remember } from "../ui/preferences.js";
import { request } from "../wire/connection.js";

/** Whether this browser knows of no lesson, refusal or game of the player's. @param {string} game */
export const mayBeNew = (game) =>
  Boolean(GAMES[game]?.lesson) &&
  !recall(`knows.${game}`) &&
  !agenda.games.some((own) => own.game === game && own.status !== "waiting");

export const mayBeNewToAny = () => allGames().some(({ id }) => mayBeNew(id));

/** Stops the offers of a game's lesson. @param {string} game */
export const noteKnown = (game) => remember(`knows.${game}`, "true");

/**
 * Asks the server too, because the player may have played on another device.
 * @param {string} game
 * @param {AbortSignal} signal
 */
export async function isNew(game, signal) {
  if (!mayBeNew(game)) return false;
  const [page] = await Promise.all([request("history", {}, signal).catch(() => null), agendaKnown]);
  if (page?.games.some((past) => past.game === game)) noteKnown(game);
  if (!mayBeNew(game)) return false;
  // It is fetched while the player reads the offer. If that fails, its own screen says so.
  loadScreen("learn").catch(() => {});
  return true;
}

/**
 * Draws the offer as a page. The lesson leads back to this address.
 * @param {string} game
 * @param {string} stake what skipping starts
 * @param {() => unknown} skip
 */
export function drawOffer(game, stake, skip) {
  function skipped() {
    noteKnown(game);
    return skip();
  }
  return h(
    `div.lone.${game}`,
    h("h1", `New to ${GAMES[game].name}?`),
    h("p", "Learn it on the board in about two minutes, with no clock."),
    h(
      "div.buttons",
      button("Take the lesson", () => location.replace(to("learn", game, ...here())), {
        look: ".primary",
        icon: "bulb",
      }),
      button("Skip it", skipped),
    ),
    h("p.aside", stake, " The lesson stays under How to play."),
  );
}

/**
 * Opens a screen that starts a game, after the offer if the player is new to it.
 * @param {string} game
 * @param {string} stake what skipping starts
 * @param {AbortSignal} signal
 * @param {() => Screen} open
 * @returns {Screen}
 */
export function afterOffer(game, stake, signal, open) {
  if (!mayBeNew(game)) return open();
  const title = () => GAMES[game].name;
  /** @type {Screen} */
  let screen = { title, draw: () => busy("Loading…") };
  const start = () => (screen = open());
  void isNew(game, signal).then((fresh) => {
    if (fresh) screen = { title, draw: () => drawOffer(game, stake, start) };
    else if (!signal.aborted) start();
    redraw();
  });
  return { title: () => screen.title(), draw: () => screen.draw() };
}

/** Draws the offer as a line, for a form or a page. The lesson leads back there. @param {string} game */
export const drawOfferLine = (game) =>
  mayBeNew(game) &&
  h(
    "p.aside",
    `New to ${GAMES[game].name}? `,
    h("a", { href: to("learn", game, ...here()) }, "Take the two-minute lesson"),
    ".",
  );
