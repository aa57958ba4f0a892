// What the agenda asks of the player, on every screen. Calls stay in view however the page is
// scrolled. Over a game only the most pressing one shows, on the header, so the board never moves.

/** @import { Child } from "../ui/dom.js" */
/** @import { Game } from "./games.js" */
import { GAMES, MODES, optionWords } from "../registry/catalogue.js";
import { go, here, to } from "../registry/routes.js";
import { addToShell, isOverBoard } from "../registry/sections.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { stopwatch, wait } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { nameTag } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { recall, remember } from "../ui/preferences.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request } from "../wire/connection.js";
import {
  calling,
  gameIn,
  gameWords,
  isAiDuel,
  isOnScreen,
  isOurTurn,
  isUnderWay,
  shownRoom,
} from "./games.js";
import { dismiss, newsLink, newsWords, unseenNews } from "./news.js";
import { acceptMatch, cancelSearch } from "./search.js";
import { mayStartClock, takeSeat } from "./second-clock.js";
import { agenda, leftOf } from "./store.js";

const WARNING_MS = 60_000;
const READING_MS = 2000;
const look = ".small";

/** The offers that wait for our answer, the oldest first. */
export const offersToUs = () => agenda.offers.filter(({ sent }) => !sent).reverse();

/** The match that waits for our answer. */
export function matchOnOffer() {
  const { search } = agenda;
  return search?.ask && search.offer_ms !== null && GAMES[search.game] ? search : null;
}

/** The tournament in which our next game begins within a minute. */
export const startingSoon = () =>
  agenda.tournaments.find(
    ({ starts_ms }) =>
      starts_ms !== null && leftOf(starts_ms) > 0 && leftOf(starts_ms) <= WARNING_MS,
  );

/** A screen reader is spared the ticking. @param {number | null} ms */
const drawTimeLeft = (ms) =>
  ms !== null &&
  connection.state === "online" &&
  h("span.time-left", { role: "timer", "aria-live": "off" }, stopwatch(leftOf(ms) + 999));

/** @param {string} selector @param {string} href @param {Child} words @param {Child} [time] */
const drawWay = (selector, href, words, time, verb = "Go") =>
  h(selector, { key: href, href }, h("p", words), time, h("span.go", verb, icon("next")));

/** @param {Game} game */
function drawGame(game) {
  const ours = isOurTurn(game);
  const state = ours ? "Your turn" : game.busy ? "Under way" : "Still running";
  const words = [h("strong", `${state}: `), gameWords(game)];
  const href = to("room", game.room);
  if (game.busy) return drawWay("a.banner.urgent.call", href, words, drawTimeLeft(game.clock_ms));
  return drawWay(ours ? "a.banner.urgent" : "a.banner", href, words, null, "Return");
}

function drawMatch() {
  const search = matchOnOffer();
  if (!search) return null;
  const game = gameIn(shownRoom());
  const cost = agenda.games.some(isAiDuel)
    ? "Playing gives up your game against the AI."
    : game && isUnderWay(game) && !game.timed && "This game is kept for you.";
  async function accept() {
    if (!search) return;
    if ((game && isAiDuel(game)) || (await mayStartClock("player"))) acceptMatch(search);
  }
  return h(
    "div.banner.urgent.call",
    { key: "match" },
    h("p", h("strong", `An opponent is ready for ${GAMES[search.game].name}. `), cost),
    drawTimeLeft(search.offer_ms),
    button("Play", accept, { look: ".small.primary" }),
    button("No thanks", cancelSearch, { look }),
  );
}

/** Draws one offer at a time, so that many cannot bury the page. @param {boolean} slow */
function drawOffer(slow) {
  const [first, ...rest] = offersToUs().filter(
    (offer) => offer.slow === slow && !isOnScreen(offer.room),
  );
  if (!first) return null;
  const { room, kind, game, player } = first;
  const facts = [
    GAMES[game].name,
    ...optionWords(first),
    slow && "at your own pace",
    slow && first.expires_ms !== null && `answer within ${wait(leftOf(first.expires_ms))}`,
    rest.length && `${rest.length} more`,
  ];
  // The room's screen takes the seat too. With no clock, it has time to offer a newcomer the lesson.
  const accept = async () => (slow || (await takeSeat(room, true))) && go(to("room", room));
  return h(
    slow ? "div.banner.offer-slow" : "div.banner.urgent.call",
    { key: room },
    h(
      "p",
      h("a", { href: to("player", player.id) }, h("strong", nameTag(player))),
      kind === "rematch" ? " offers a rematch: " : " challenges you: ",
      facts.filter(Boolean).join(" · "),
    ),
    button("Accept", accept, { look: ".small.primary" }),
    button("Decline", () => request("decline", { room }).catch(report), { look }),
  );
}

function drawStart() {
  const soon = startingSoon();
  if (!soon || here()[1] === soon.tournament) return null;
  const title = h("strong", h("bdi", soon.title));
  const words =
    soon.status === "waiting" ? [title, " is about to start."] : [title, " is about to go on."];
  const href = to("tournament", soon.tournament);
  return drawWay("a.banner.urgent.call", href, words, drawTimeLeft(soon.starts_ms), "Open");
}

/** @param {string} id */
function noteShown(id) {
  if (!isOverBoard() && !document.hidden) remember("news-shown", id);
}

/** News that has stood above a page waits there, and does not cover a game's header too. */
function drawNews() {
  const [first, ...rest] = unseenNews();
  if (!first) return null;
  const shown = recall("news-shown") === first.id;
  if (shown && isOverBoard()) return null;
  if (!shown && !isOverBoard()) setTimeout(noteShown, READING_MS, first.id);
  const href = newsLink(first);
  return h(
    "div.banner.call.news",
    { key: first.id },
    h("p", newsWords(first), rest.length > 0 && h("small", ` (${rest.length} more)`)),
    href && h("a.button.small", { href, onclick: () => dismiss(first) }, "See"),
    iconButton("cross", "Dismiss the news", () => dismiss(first)),
  );
}

function drawWaitingRoom() {
  const game = agenda.games.find(({ status, timed }) => timed && status === "waiting");
  if (!game) return null;
  const words = [h("strong", "Waiting for players: "), MODES[game.mode].name];
  return drawWay("a.banner", to("room", game.room), words, null, "Return");
}

function drawSearch() {
  const { search } = agenda;
  if (!search || !GAMES[search.game] || matchOnOffer() || here()[0] === "queue") return null;
  const link = h("a", { href: to("queue", search.game) }, "Looking for an opponent");
  return h(
    "div.banner.search",
    h("span.spinner"),
    h("p", link, `: ${GAMES[search.game].name}`),
    button("Cancel", cancelSearch, { look }),
  );
}

const gameElsewhere = () => calling().find(({ room }) => room !== shownRoom());

function drawReminder() {
  const game = gameElsewhere();
  return game && !game.busy && drawGame(game);
}

function drawPrompts() {
  const game = gameElsewhere();
  const calls = [game?.busy && drawGame(game), drawMatch(), drawStart(), drawOffer(false)].filter(
    Boolean,
  );
  if (isOverBoard()) return calls[0] ?? drawNews();
  // All the banners stay in view with a call, so whatever can wait leaves them room.
  if (calls.length) return [calls.slice(0, 2), calls.length < 2 && drawNews(), drawSearch()];
  return [drawNews(), drawReminder() || drawWaitingRoom(), drawOffer(true), drawSearch()];
}

addToShell("banners", drawPrompts);
addToShell("footer", () => isOverBoard() && drawReminder());
addToShell("footer", () => isOverBoard() && drawSearch());
addStylesheet(import.meta.resolve("./prompts.css"));
