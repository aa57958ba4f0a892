// A room: waiting, in play or over, from a seat or as a spectator.

/** @import * as P from "../protocol.js" */
/** @import { GameView } from "../registry/catalogue.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { Room } from "../wire/room.js" */
import { gameIn } from "../agenda/games.js";
import { dismiss, newsOf, newsWords } from "../agenda/news.js";
import { drawOnward, goToNextGame } from "../agenda/slow-games.js";
import { gameAtRisk, takeSeat } from "../agenda/second-clock.js";
import { agendaKnown } from "../agenda/store.js";
import { announceWarnings } from "../game/warnings.js";
import { drawOffer, isNew, mayBeNewToAny, noteKnown } from "../learning/offer.js";
import { drawCourtesies } from "../lobby/phrases.js";
import { GAMES, MODES, isKnown, isTimed, optionWords, roomName } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { busy, button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { longDay } from "../ui/format.js";
import { report } from "../ui/notices.js";
import { drawProblem } from "../ui/problem.js";
import { share } from "../ui/share.js";
import { play } from "../ui/sound.js";
import { connection, listen, request } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";
import { normalised, roomOf, updateOf, visit } from "../wire/rooms.js";
import { linkTo } from "../wire/site.js";
import { openResult, recordButton } from "./result.js";
import { drawWaiting, hasSeatForUs } from "./waiting.js";

const TICK_MS = 250;

/** @param {AbortSignal} signal @param {"join" | "watch"} how @returns {Screen} */
function openRoom(signal, how, typed = "") {
  const code = normalised(typed);
  const entered = new Expected(enter().catch(tryTournament));
  /** @type {{ room: Room, game: GameView, drawResult: ReturnType<typeof openResult> } | null} */
  let opened = null;
  let seen = false;
  /** A newcomer is offered the lesson before they take a seat. */
  let offering = false;

  const ticker = setInterval(
    () => typeof roomOf(code)?.clockMs() === "number" && redraw(),
    TICK_MS,
  );
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    // This screen has told it.
    if (seen) newsOf(code).forEach(dismiss);
  });

  soundTurns(code, signal);

  /** Looks at the room first, if a seat in it might start a second clock or a first game. */
  async function enter() {
    if (how === "join") await agendaKnown;
    if (signal.aborted) return;
    const careful =
      how === "join" &&
      !gameIn(code) &&
      (gameAtRisk("player") || (!roomOf(code) && mayBeNewToAny()));
    await visit(careful ? "watch" : how, code, signal);
    const update = careful && (await updateOf(code, signal));
    if (!update || !hasSeatForUs(update)) return;
    // A challenge with a clock would lapse during the lesson.
    offering = !(update.challenge && isTimed(update)) && (await isNew(update.game, signal));
    if (!offering) await sit(update);
  }

  /** @param {P.Update} update */
  async function sit(update) {
    await takeSeat(code, isTimed(update));
    offering = false;
  }

  /** A tournament's code looks like a room's, and goes into the same box. @param {unknown} error */
  async function tryTournament(error) {
    if (!(error instanceof Refusal && error.code === "no_room")) throw error;
    const found = await request("tournament", { tournament: code }, signal).catch(() => null);
    if (!found) throw error;
    redirect(to("tournament", code));
  }

  /**
   * Tells a spectator that they are watching, where a player's buttons would be.
   * @param {P.Update} update
   */
  function drawWatching({ seat, status }) {
    const why = how === "join" ? "It began before you came, so you are" : "You are";
    return seat === null && status === "playing" && h("p.watching", `${why} watching.`);
  }

  function draw() {
    const room = roomOf(code);
    if (entered.problem) return drawProblem("This room cannot be opened", entered.problem);
    if (!room)
      return seen
        ? drawProblem("The room is gone", "The server no longer has it.")
        : busy("Opening the room…");
    seen = true;
    const { update } = room;
    if (!isKnown(update))
      return drawProblem("Another game", "This page cannot draw the game that is played here.");
    if (offering && hasSeatForUs(update))
      return drawOffer(update.game, "If you skip it, you take your seat at once.", () =>
        sit(update),
      );
    if (update.status === "waiting") return drawWaiting(update, signal);
    if (!update.view && (update.challenge || newsOf(code).length))
      return drawProblem("No game", newsOf(code).map(newsWords)[0] || "This offer has ended.");
    if (!update.view)
      return drawProblem("The room is closed", "It was closed before its game began.");
    if (opened?.room !== room) {
      if (update.seat !== null) noteKnown(update.game);
      announceWarnings(room, signal);
      opened = {
        room,
        game: GAMES[update.game].openView(room, signal),
        drawResult: openResult(room, signal),
      };
    }
    return [
      h("h1.unseen", roomName(update)),
      opened.game.draw({
        result: opened.drawResult(),
        stepper: drawWatching(update) || drawOnward(room, signal),
        tools: drawTools(room, signal),
      }),
      drawCaption(update),
    ];
  }

  return {
    wide: true,
    draw,
    key(event) {
      if (opened && event.key.toUpperCase() === "N") goToNextGame(opened.room.update);
      opened?.game.key(event);
    },
    title() {
      const update = roomOf(code)?.update;
      return update && isKnown(update) ? MODES[update.mode].name : "Room";
    },
  };
}

/**
 * Sounds the start of a room's game, and each turn of ours in it.
 * @param {string} code
 * @param {AbortSignal} signal
 */
function soundTurns(code, signal) {
  let before = roomOf(code)?.update;
  /** @param {P.Update} update */
  function changed(update) {
    if (update.room !== code) return;
    const began = before?.status === "waiting" && update.status === "playing";
    const turned = before && !before.prompt && update.prompt && MODES[update.mode]?.takesTurns;
    if (began || turned) play("turn");
    before = update;
  }
  listen("update", changed, signal);
}

/** @param {Room} room @param {AbortSignal} signal */
function drawTools(room, signal) {
  const { room: code, mode, seat, status, view, ender } = room.update;
  const { seats, givingUp = "", noSpectators } = MODES[mode];
  const duel = seats === 2;
  const look = ".small";

  async function resign() {
    if (!(await ask(duel ? "Resign?" : "Give up?", givingUp, duel ? "Resign" : "Give up"))) return;
    if (room.offers("give_up")) room.act({ type: "give_up" });
    else await request("resign", { room: code }, signal).catch(report);
    scrollTo(0, 0);
  }

  async function endRace() {
    const cost = "Everyone who is still searching is stopped, without a time.";
    if (await ask("End the race?", cost, "End the race"))
      await request("end_race", { room: code }, signal).catch(report);
  }

  return h(
    "div.tools",
    ender && ender === connection.player?.id && button("End the race", endRace, { look }),
    seat !== null &&
      status === "playing" &&
      view?.phase !== "over" &&
      givingUp &&
      button(duel ? "Resign" : "Give up", resign, { look, icon: "flag" }),
    drawCourtesies(room.update),
    status === "over" && recordButton(code),
    status === "playing" &&
      !noSpectators &&
      button("Invite to watch", () => share(linkTo("watch", code), "Link"), {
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
    update.unrated && "not rated",
    update.assisted && "assisted",
    `room ${update.room}`,
  ];
  const { tournament } = update;
  const link = tournament && [" · ", h("a", { href: to("tournament", tournament) }, "tournament")];
  return h("p.caption", facts.filter(Boolean).join(" · "), link);
}

addScreen("room", (signal, code) => openRoom(signal, "join", code));
addScreen("watch", (signal, code) => openRoom(signal, "watch", code));
