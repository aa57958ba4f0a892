// What a slow game offers while the opponent is to move: the next such game, and in time an end.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
import { isTimed } from "../registry/catalogue.js";
import { go, to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { nameInText } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { request } from "../wire/connection.js";
import { isAgainstPlayer, rivalsIn, slowTurns } from "./games.js";

/**
 * The game to go on to, once a slow game has no move for us.
 * @param {P.Update} update
 */
function nextGame(update) {
  const slow = update.seat !== null && !isTimed(update) && isAgainstPlayer(update);
  return slow && !update.prompt && slowTurns().find(({ room }) => room !== update.room);
}

/** @param {P.Update} update */
export function drawNextGame(update, look = ".primary") {
  const game = nextGame(update);
  return (
    game &&
    button(`Next game: ${nameInText(rivalsIn(game)[0])}`, to("room", game.room), {
      look: `${look}.next-game`,
      shortcut: "N",
    })
  );
}

/**
 * Draws what takes the place of the buttons for a move, if anything does.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function drawOnward(room, signal) {
  const { update } = room;
  const next = drawNextGame(update);
  const stalled = (update.end_ms ?? Infinity) <= room.elapsedMs();

  async function end() {
    const text = "Your opponent has not moved for 14 days. Nobody wins if you end the game.";
    if (await ask("End the game?", text, "End the game"))
      await request("end_game", { room: update.room }, signal).catch(report);
  }

  if (update.status !== "playing" || !(next || stalled)) return null;
  return h("div.controls", stalled && button("End the game", end), next);
}

/** @param {P.Update} update */
export function goToNextGame(update) {
  const game = nextGame(update);
  if (game) go(to("room", game.room));
}
