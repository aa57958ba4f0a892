// What only High Score has: its scores, Restart, Finish and New game (K17, K18, K21).

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
/** @import { openPar } from "./par.js" */
import { go, to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { report } from "../ui/notices.js";
import { createRoom } from "../wire/rooms.js";
import { HAND } from "./goals.js";

/** @param {Room<P.KingUpdate>} room @param {AbortSignal} signal */
export function openSolo(room, signal) {
  let wantsNewGame = false;
  const best = () => count(room.update.view?.best ?? 0, "point");

  room.watch(() => {
    const { status, game, mode, events } = room.update;
    // On a phone, Restart is below the board that it clears.
    if (!room.replaying && events.some(({ type }) => type === "restarted")) scrollTo(0, 0);
    if (!wantsNewGame || status !== "over") return;
    wantsNewGame = false;
    createRoom({ game, mode }, signal).then((room) => go(to("room", room)), report);
  }, signal);

  async function restart() {
    const text = `The board is cleared, and the same cards come in the same order.
      Your goals stay, and so does your best of ${best()}.`;
    if (await ask("Restart this deal?", text, "Restart")) room.act({ type: "restart" });
  }

  async function finish() {
    const text = `The game ends with your best attempt, ${best()}.`;
    if (await ask("Finish this game?", text, "Finish")) room.act({ type: "finish" });
  }

  async function newGame() {
    const text = `This game ends with ${best()}, and both decks are shuffled for a new draft.`;
    wantsNewGame = await ask("Start a new game?", text, "New game");
    if (wantsNewGame) room.act({ type: "finish" });
  }

  /** @param {boolean} large in the place of the buttons for placing, once the board is full */
  function drawButtons(large) {
    const look = large ? "" : ".small";
    return [
      button("Restart", restart, { look, icon: "again", off: !room.offers("restart") }),
      button("New game", newGame, { look, off: !room.offers("finish") }),
      button("Finish", finish, { look: large ? ".primary" : look, off: !room.offers("finish") }),
    ];
  }

  return { drawButtons };
}

/** @param {P.KingView} view @param {ReturnType<ReturnType<typeof openPar>["found"]>} par */
export function drawScores(view, par) {
  /** @param {string} name @param {string | number} value */
  const stat = (name, value, unit = "") =>
    h("div", h("dt", name), h("dd", { key: value }, value, unit && h("small", ` ${unit}`)));
  const [hand] = view.goals;
  // A spectator cannot know the total while a goal is secret.
  const possible = hand.reduce((sum, goal) => sum + (goal?.points ?? NaN), 0);
  return h(
    "dl.players.stats",
    view.phase === "draft"
      ? stat("Goals", hand.length, `of ${HAND["high-score"]}`)
      : stat("Score", view.scores[0], possible ? `of ${possible}` : ""),
    stat("Best", view.best ?? 0),
    par && typeof par === "object"
      ? stat(par.proven ? "Par, proven" : "Par, best found", par.score)
      : stat("Par", par === "solving" ? "…" : "–"),
  );
}
