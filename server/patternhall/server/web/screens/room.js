// A room: waiting, in play or over, from a seat or as a spectator.

/** @import * as P from "../protocol.js" */
/** @import { GameView } from "../game/frame.js" */
/** @import { Screen } from "../routes.js" */
/** @import { Table } from "../wire/table.js" */
import { MODES, isKnown, optionWords, roomName } from "../catalogue.js";
import { openGameView } from "../game/views.js";
import { to } from "../routes.js";
import { busy, button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { longDay } from "../ui/format.js";
import { report } from "../ui/notices.js";
import { address, share } from "../ui/share.js";
import { request } from "../wire/connection.js";
import { tableOf, visit } from "../wire/tables.js";
import { drawProblem } from "./problem.js";
import { openResult, recordButton } from "./result.js";
import { drawWaiting } from "./waiting.js";

const TICK_MS = 250;

/** @param {AbortSignal} signal @param {"join" | "watch"} how @returns {Screen} */
export function openRoom(signal, how, room = "") {
  const entered = new Expected(visit(how, room, signal));
  /** @type {{ table: Table, game: GameView, drawResult: ReturnType<typeof openResult> } | null} */
  let opened = null;
  let seen = false;

  const ticker = setInterval(
    () => typeof tableOf(room)?.clockMs() === "number" && redraw(),
    TICK_MS,
  );
  signal.addEventListener("abort", () => clearInterval(ticker));

  function draw() {
    const table = tableOf(room);
    if (entered.problem) return drawProblem("This room cannot be opened", entered.problem);
    if (!table)
      return seen
        ? drawProblem("The room is gone", "The server no longer has it.")
        : busy("Opening the room…");
    seen = true;
    const { update } = table;
    if (!isKnown(update))
      return drawProblem("Another game", "This page cannot draw the game that is played here.");
    if (update.status === "waiting") return drawWaiting(update, signal);
    if (!update.view)
      return drawProblem("The room is closed", "It was closed before its game began.");
    if (opened?.table !== table) {
      opened = { table, game: openGameView(table, signal), drawResult: openResult(table, signal) };
    }
    return [
      h("h1.unseen", roomName(update)),
      opened.game.draw({ result: opened.drawResult(), tools: drawTools(table, signal) }),
      drawCaption(update),
    ];
  }

  return {
    wide: true,
    draw,
    key: (event) => opened?.game.key(event),
    title() {
      const update = tableOf(room)?.update;
      return update && isKnown(update) ? MODES[update.mode].name : "Room";
    },
  };
}

/** @param {Table} table @param {AbortSignal} signal */
function drawTools(table, signal) {
  const { room, mode, seat, status, view } = table.update;
  const duel = MODES[mode].seats === 2;
  const look = ".small";

  async function resign() {
    const text = duel
      ? "Your opponent wins the game."
      : mode === "daily"
        ? "You will see every match. If this is your first attempt today, it is the one that counts."
        : "Your run ends without a time.";
    if (!(await ask(duel ? "Resign?" : "Give up?", text, duel ? "Resign" : "Give up"))) return;
    if (table.offers("give_up")) table.act({ type: "give_up" });
    else await request("resign", { room }, signal).catch(report);
  }

  return h(
    "div.tools",
    seat !== null &&
      status === "playing" &&
      view?.phase !== "over" &&
      mode !== "high-score" &&
      button(duel ? "Resign" : "Give up", resign, { look, icon: "flag" }),
    status === "over" && recordButton(room),
    status === "playing" &&
      mode !== "daily" &&
      button("Invite to watch", () => share(address(to("watch", room)), "Link"), {
        look,
        icon: "eye",
      }),
  );
}

/** @param {P.Update} update */
export function drawCaption(update) {
  const facts = [
    update.seat === null && "Watching",
    roomName(update),
    update.day && longDay(update.day),
    ...optionWords(update),
    update.rated && "rated",
    update.assisted && "assisted",
    `room ${update.room}`,
  ];
  return h("p.caption", facts.filter(Boolean).join(" · "));
}
