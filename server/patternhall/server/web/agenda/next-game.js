// The way from one slow game to the next that waits for the player's move.

/** @import * as P from "../protocol.js" */
import { go, to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { calling, gameWords, slowTurns } from "./games.js";

/**
 * The game to go on to, once this one has no move for us.
 * @param {P.Update} update
 */
function nextGame({ room, seat, prompt }) {
  if (seat === null || prompt || calling().some((game) => game.room === room)) return undefined;
  return slowTurns().find((game) => game.room !== room);
}

/** @param {P.Update} update */
export function drawNextGame(update, look = ".primary") {
  const game = nextGame(update);
  return (
    game &&
    button(`Next: ${gameWords(game)}`, to("room", game.room), {
      look: `${look}.next-game`,
      shortcut: "N",
    })
  );
}

/** @param {P.Update} update */
export function goToNextGame(update) {
  const game = nextGame(update);
  if (game) go(to("room", game.room));
}
