// The agenda's games as lists: those that wait for your move, and the rest.

/** @import { Game } from "./games.js" */
import { MODES, optionWords, roomName } from "../registry/catalogue.js";
import { to } from "../registry/routes.js";
import { addSection } from "../registry/sections.js";
import { button, card, gameRow } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { elapsed, wait } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import {
  isAgainstPlayer,
  isOurTurn,
  isSlow,
  isUnderWay,
  offerIn,
  rivalsIn,
  slowTurns,
} from "./games.js";
import { agenda, leftOf, sinceToldMs } from "./store.js";

/** The games to start stand below these lists, and must stay within reach on a phone. */
const SHOWN = 5;
const MOST_NAMES = 3;

/** @param {Game} game */
function stateWords(game) {
  const { status, expires_ms, timed, waited_ms } = game;
  if (status === "waiting")
    return expires_ms === null ? "not begun" : `open for ${wait(leftOf(expires_ms))}`;
  if (game.done) return "others are still racing";
  if (!isAgainstPlayer(game) || !MODES[game.mode].takesTurns) return "";
  if (timed) return isOurTurn(game) ? "your turn" : "their turn";
  const waited = elapsed(waited_ms + sinceToldMs());
  return isOurTurn(game) ? `has waited ${waited}` : `their turn for ${waited}`;
}

/** @param {Game} game */
function drawWho(game) {
  const invited = offerIn(game.room)?.player;
  const rivals = invited ? [invited] : rivalsIn(game);
  if (!rivals.length)
    return game.status === "waiting" ? "Nobody has come yet" : MODES[game.mode].name;
  return rivals.length > MOST_NAMES
    ? `${rivals.length} others`
    : rivals.map((rival, at) => [at > 0 && h("span.versus", "and"), nameTag(rival)]);
}

/** @param {Game} game @param {boolean} ours it waits for our move */
function drawRow(game, ours) {
  const facts = [roomName(game), ...(game.timed ? optionWords(game) : []), stateWords(game)];
  return gameRow(
    { key: game.room, game: game.game, href: to("room", game.room) },
    [h("strong.seated", drawWho(game)), h("small", facts.filter(Boolean).join(" · "))],
    ours ? h("span.button.small.primary", "Play") : h("span.button.small", "Return"),
  );
}

/** @param {string} title @param {() => Game[]} listed @param {boolean} ours */
const openList = (title, listed, ours) => () => {
  let all = false;
  return () => {
    const games = listed();
    const shown = all ? games : games.slice(0, SHOWN);
    const more = games.length - shown.length;
    return (
      games.length > 0 &&
      card(
        title,
        h(
          "ul.rows",
          shown.map((game) => drawRow(game, ours)),
        ),
        more > 0 &&
          h(
            "div.buttons",
            button(`Show ${more} more`, () => (all = true), { look: ".small" }),
          ),
      )
    );
  };
};

function otherGames() {
  const turns = new Set(slowTurns());
  return agenda.games.filter((game) => !turns.has(game));
}

const openTurns = openList("Your turn", slowTurns, true);
const openOthers = openList("Your unfinished games", otherGames, false);

/** @param {boolean} playable */
const openOthersIf = (playable) => () => {
  const draw = openOthers();
  const canPlay = (/** @type {Game} */ game) => isUnderWay(game) && !isSlow(game);
  return () => otherGames().some(canPlay) === playable && draw();
};

addSection("home", -10, openTurns);
// They stand above the new games only while one of them can be played.
addSection("home", -5, openOthersIf(true));
addSection("home", 20, openOthersIf(false));
addSection("profile", 19, openTurns);
addSection("profile", 20, openOthers);
