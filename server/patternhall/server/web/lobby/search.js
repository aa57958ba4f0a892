// The search for a quick match. It goes on behind other screens, and there it asks before it seats.

/** @import * as P from "../protocol.js" */
import { GAMES, MODES, isSaved } from "../registry/catalogue.js";
import { go, here, redirect, to } from "../registry/routes.js";
import { addToShell } from "../registry/sections.js";
import { button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { play } from "../ui/sound.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, listen, request } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";
import { ownGameIn } from "../wire/rooms.js";

/** The other player may be asked too, and has 20 s. */
const ACCEPTED_MS = 23_000;
/** @type {Record<string, string | undefined>} */
const ENDINGS = {
  left: "The search was cancelled on another device.",
  playing: "You have left the queue, because another game of yours has begun.",
  unanswered: "You have left the queue, because an opponent was ready and you did not answer.",
  matched: "Your quick match has begun on another device.",
};

export const search = {
  /**
   * Our place in a queue, as the server last told it, whichever device holds it.
   * @type {P.Queued | null}
   */
  place: null,
  toldAt: 0,
  /** What this page asks for, again after each break. @type {Omit<P.Queue, "type"> | null} */
  wanted: null,
  /** Why it ended, if not by a match or at this page's wish. */
  ending: "",
};

/** Our rooms from before the search. The match is not among them. @type {Set<string> | null} */
let older = null;
let requestsOut = 0;
let acceptedTimer = 0;
let ticker = 0;

const onQueueScreen = () => here()[0] === "queue";
export const sinceToldMs = () => performance.now() - search.toldAt;

/** @param {string} game @param {boolean} mixed @param {boolean} ask */
export function seek(game, mixed, ask) {
  clearTimeout(acceptedTimer);
  Object.assign(search, { wanted: { game, mixed, ask }, ending: "" });
  // A reload on any screen goes on searching.
  history.replaceState(search.wanted, "");
  if (connection.state === "online") void enter();
}

export function cancelSearch() {
  stop("");
  search.place = null;
  request("unqueue", {}).catch(report);
}

/** @param {string} ending */
function stop(ending) {
  clearTimeout(acceptedTimer);
  Object.assign(search, { wanted: null, ending });
  older = null;
  history.replaceState(null, "");
  if (ending && !onQueueScreen()) notify(ending);
}

async function enter() {
  const { wanted } = search;
  if (!wanted) return;
  requestsOut += 1;
  try {
    const { rooms } = await request("profile", {});
    if (search.wanted !== wanted) return;
    const known = (older ??= new Set(rooms.map(({ room }) => room)));
    // We may have been paired just as the connection broke.
    const match = rooms.find((room) => !known.has(room.room) && isMatch(room, wanted.game));
    if (match) return open(match.room);
    await request("queue", wanted);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (search.wanted !== wanted) return;
    if (error.code === "unavailable") setTimeout(enter, error.retryMs);
    else stop(error.message);
  } finally {
    requestsOut -= 1;
  }
}

/** @param {P.Listing} room @param {string} game */
function isMatch(room, game) {
  const timed = room.status === "playing" && !isSaved(room);
  return timed && room.mode === GAMES[game].matchMode && !room.seats.some((seat) => seat?.level);
}

/** @param {string} code */
function open(code) {
  const shown = ownGameIn(here()[1]);
  if (shown && isGivenUp(shown)) request("resign", { room: shown.room }).catch(() => {});
  stop("");
  play("turn");
  (onQueueScreen() ? redirect : go)(to("room", code));
}

/**
 * Whether a match ends this game against the AI, which would go on taking its turns
 * against the clock.
 * @param {P.Update} game
 */
const isGivenUp = (game) =>
  !isSaved(game) && !!MODES[game.mode]?.takesTurns && game.seats.some((seat) => seat?.level);

/** @param {P.Queued} place */
function placed(place) {
  if (place.offer_ms !== null && !search.place?.offer_ms) play("turn");
  Object.assign(search, { place, toldAt: performance.now() });
  ticker ||= setInterval(redraw, 1000);
}

/** @param {P.Unqueued} ended */
async function unplaced({ reason }) {
  const { wanted } = search;
  search.place = null;
  clearInterval(ticker);
  ticker = 0;
  if (!wanted) return;
  if (reason === "matched" && !(wanted.ask && !requestsOut)) {
    // A `queue` that crossed the match would start another search.
    if (requestsOut) request("unqueue", {}).catch(report);
    search.wanted = null;
    const profile = await request("profile", {}).catch(report);
    const match = profile?.rooms.find((room) => isMatch(room, wanted.game));
    if (match) open(match.room);
    else stop("Your match has ended already.");
  } else if (reason === "disconnected") void enter();
  else if (!requestsOut) stop(ENDINGS[reason] ?? "Your place in the queue has ended.");
}

/** @param {P.Queued} place */
function accept({ game, mixed }) {
  seek(game, mixed, false);
  acceptedTimer = setTimeout(() => {
    notify("That opponent has gone. You keep your place in the queue.");
    seek(game, mixed, true);
  }, ACCEPTED_MS);
}

/** @param {boolean} below a game, where the wait is shown so as not to take room from the board */
function drawBanner(below) {
  const { place, wanted } = search;
  if (!place || !GAMES[place.game] || onQueueScreen()) return null;
  const { name } = GAMES[place.game];
  const look = ".small";
  const offered = place.offer_ms !== null && wanted?.ask !== false;
  if (below !== (!offered && ["room", "watch"].includes(here()[0]))) return null;
  if (!offered)
    return h(
      "div.banner.search",
      h("span.spinner"),
      h("p", h("a", { href: to("queue", place.game) }, "Looking for an opponent"), `: ${name}`),
      button("Cancel", cancelSearch, { look }),
    );
  const game = ownGameIn(here()[1]);
  const seconds = Math.max(0, Math.ceil(((place.offer_ms ?? 0) - sinceToldMs()) / 1000));
  return h(
    "div.banner.urgent.call",
    h(
      "p",
      h("strong", `An opponent is ready for ${name}. `),
      game &&
        (isSaved(game)
          ? "This game is kept for you. "
          : isGivenUp(game)
            ? "Playing gives up this game. "
            : "This game’s clock keeps running. "),
      h("span", { "aria-hidden": true }, `${seconds}\u00a0s`),
    ),
    button("Play", () => accept(place), { look: ".small.primary" }),
    button("No thanks", cancelSearch, { look }),
  );
}

listen("queued", placed);
listen("unqueued", unplaced);
listen("welcome", () => {
  search.place = null;
  void enter();
});
addEventListener("hashchange", () => {
  if (search.wanted || history.state) history.replaceState(search.wanted, "");
});
addToShell("banners", () => drawBanner(false));
addToShell("footer", () => drawBanner(true));
if (GAMES[history.state?.game]) seek(history.state.game, history.state.mixed, true);

addStylesheet(import.meta.resolve("./banners.css"));
