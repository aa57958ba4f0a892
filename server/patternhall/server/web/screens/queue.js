// Waiting for a quick match.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../routes.js" */
import { GAMES } from "../catalogue.js";
import { addScreen, redirect, to } from "../routes.js";
import { button, toggle } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { stopwatch } from "../ui/format.js";
import { play } from "../ui/sound.js";
import { listen, request, unsubscribe, whileOnline } from "../wire/connection.js";
import { drawProblem, openMissing } from "./problem.js";

/** @param {AbortSignal} signal @param {string} [game] @returns {Screen} */
function openQueue(signal, game = "") {
  if (!Object.hasOwn(GAMES, game)) return openMissing();
  const mode = GAMES[game].matchMode;
  const since = performance.now();
  const queued = new Expected();
  /**
   * The rooms that we had before. The match is the one that is not among them.
   * @type {Set<string> | null}
   */
  let older = null;
  let mixed = false;

  /** @param {P.Listing | P.Update} room */
  const isMatch = (room) =>
    older !== null && !older.has(room.room) && room.mode === mode && room.status === "playing";

  /** @param {string} room */
  function matched(room) {
    play("turn");
    redirect(to("room", room));
  }

  async function enter() {
    const { rooms } = await request("profile", {}, signal);
    older ??= new Set(rooms.map(({ room }) => room));
    // We may have been paired just as the connection broke.
    const match = rooms.find(isMatch);
    if (match) matched(match.room);
    else await request("queue", { game, mixed }, signal);
  }

  whileOnline(() => queued.expect(enter()), signal);
  listen("update", (update) => isMatch(update) && matched(update.room), signal);
  const ticker = setInterval(redraw, 1000);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    unsubscribe({ type: "unqueue" });
  });

  return {
    title: () => "Quick match",
    draw: () =>
      queued.problem
        ? drawProblem("No quick match", queued.problem)
        : h(
            "div.lone",
            h("span.radar"),
            h("h1", "Looking for an opponent"),
            h(
              "p",
              `${GAMES[game].name}, rated. The search starts near your rating, and widens as you wait.`,
            ),
            h("p.clock", { role: "timer" }, stopwatch(performance.now() - since)),
            toggle("Also accept a bot, in an unrated game", mixed, (on) => {
              mixed = on;
              return queued.expect(enter());
            }),
            h(
              "div.buttons",
              button("Cancel", () => redirect(to())),
              button("Play the AI instead", () => redirect(to("play", mode, "normal"))),
            ),
          ),
  };
}

addScreen("queue", openQueue);
