// Waiting for a quick match.

/** @import { Screen } from "../routes.js" */
import { GAMES, KING } from "../catalogue.js";
import { redirect, to } from "../routes.js";
import { button, toggle } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { stopwatch } from "../ui/format.js";
import { play } from "../ui/sound.js";
import { listen, request, unsubscribe, whileOnline } from "../wire/connection.js";
import { tables } from "../wire/tables.js";
import { drawProblem, openMissing } from "./problem.js";

/** @param {AbortSignal} signal @param {string} [game] @returns {Screen} */
export function openQueue(signal, game = "") {
  if (!Object.hasOwn(GAMES, game)) return openMissing();
  const since = performance.now();
  const queued = new Expected();
  const older = new Set(tables.keys());
  let mixed = false;
  const enter = () => queued.expect(request("queue", { game, mixed }, signal));
  const ticker = setInterval(redraw, 1000);

  whileOnline(enter, signal);
  listen("update", (update) => {
    // Our other rooms send updates too, but only a quick match starts without having waited.
    if (update.status === "waiting") older.add(update.room);
    if (older.has(update.room) || !update.events.some(({ type }) => type === "started")) return;
    play("turn");
    redirect(to("room", update.room));
  }, signal);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    unsubscribe({ type: "unqueue" });
  });

  return {
    title: () => "Quick match",
    draw: () => queued.problem ? drawProblem("No quick match", queued.problem) : h("div.lone",
      h("span.radar"),
      h("h1", "Looking for an opponent"),
      h("p", `${GAMES[game]}, rated. The search starts near your rating, and widens as you wait.`),
      h("p.clock", { role: "timer" }, stopwatch(performance.now() - since)),
      toggle("Also accept a bot", mixed, (on) => {
        mixed = on;
        return enter();
      }),
      h("div.buttons",
        button("Cancel", () => redirect(to())),
        button("Play the AI instead", () => redirect(to("play", game === KING ? "duel" : "show", "normal"))),
      ),
    ),
  };
}
