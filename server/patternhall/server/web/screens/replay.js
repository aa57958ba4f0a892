// Stepping through a finished game, with or without the AI's review of it.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { GAMES, MODES, isKnown, roomName } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { busy, button, iconButton } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { drawProblem } from "../ui/problem.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { Refusal } from "../wire/refusal.js";
import { Room } from "../wire/room.js";
import { roomOf, visit } from "../wire/rooms.js";
import { recordButton, shareButton } from "./result.js";
import { drawCaption } from "./room.js";
import { Viewpoint, loadSteps } from "./viewpoint.js";

const AUTOPLAY_MS = 1100;

/**
 * @param {AbortSignal} signal
 * @param {boolean} reviewing
 * @param {string} [code]
 * @returns {Screen}
 */
function openReplay(signal, reviewing, code = "") {
  const player = new Expected(
    load(code, reviewing, signal).then(({ ending, viewpoint }) =>
      openPlayer(ending, viewpoint, reviewing, signal),
    ),
  );
  return {
    wide: true,
    title: () => (reviewing ? "Review" : "Replay"),
    key: (event) => player.reply?.key(event),
    draw: () =>
      player.problem
        ? drawProblem("There is no replay", player.problem)
        : (player.reply?.draw() ?? busy("Loading the game…")),
  };
}

/** @param {string} code @param {boolean} reviewing @param {AbortSignal} signal */
async function load(code, reviewing, signal) {
  const own = await visit("watch", code, signal);
  const seat = own ?? 0;
  const steps = await loadSteps(code, seat, signal);
  // The room's update was sent straight after the reply to `watch`, so it is here by now.
  const ending = roomOf(code)?.update;
  if (!ending || !isKnown(ending) || !steps.length)
    throw new Refusal({ code: "forbidden", message: "this page cannot show that game" });
  const everything = reviewing || own === null;
  return { ending, viewpoint: new Viewpoint(ending, { seat, steps, everything }, signal) };
}

/**
 * @param {P.Update} ending
 * @param {Viewpoint} viewpoint
 * @param {boolean} reviewing
 * @param {AbortSignal} signal
 */
function openPlayer(ending, viewpoint, reviewing, signal) {
  const last = viewpoint.steps.length - 1;
  /** A step, dressed as the update that it once was. @param {number} index */
  const updateAt = (index) =>
    /** @type {P.Update} */ ({
      ...ending,
      ...viewpoint.steps[index],
      prompt: null,
      clock_ms: null,
      result: index === last ? ending.result : null,
    });
  let at = 0;
  let autoplay = 0;
  const room = Object.assign(new Room(updateAt(at)), {
    replaying: true,
    viewpoint: viewpoint.seat,
  });
  const game = GAMES[ending.game].openView(room, signal);
  const review = reviewing
    ? MODES[ending.mode].openReview?.(ending, viewpoint.steps, jump, signal)
    : null;
  viewpoint.changed = () => {
    room.viewpoint = viewpoint.seat;
    show(at);
  };

  /** The nearest step that way in which this seat saw something happen. @param {1 | -1} way */
  function neighbour(way) {
    let index = at + way;
    while (viewpoint.steps[index]?.events.length === 0) index += way;
    return index;
  }

  /** @param {number} index */
  function show(index) {
    at = Math.max(0, Math.min(index, last));
    // A judged step shows the position before its move, and tells and lights that move.
    const { events } = viewpoint.steps[review?.judgementAt(at) ? at + 1 : at];
    room.receive(/** @type {P.Update} */ ({ ...updateAt(at), events }));
    if (at === last) stop();
    redraw();
  }

  /** @param {number} index */
  function jump(index) {
    stop();
    show(index);
  }

  function stop() {
    clearInterval(autoplay);
    autoplay = 0;
  }

  function playOn() {
    show(at === last ? 0 : neighbour(1));
    if (at < last) autoplay = setInterval(() => show(neighbour(1)), AUTOPLAY_MS);
  }

  signal.addEventListener("abort", stop);

  const drawStepper = () =>
    h(
      "div.controls.stepper",
      { role: "group", "aria-label": "Replay" },
      iconButton("first", "First step", () => jump(0), at === 0),
      iconButton("back", "Previous step", () => jump(neighbour(-1)), at === 0),
      iconButton(
        autoplay ? "pause" : "play",
        autoplay ? "Pause" : "Play",
        autoplay ? stop : playOn,
      ),
      iconButton("next", "Next step", () => jump(neighbour(1)), at === last),
      iconButton("last", "Last step", () => jump(last), at === last),
      h("input", {
        type: "range",
        max: last,
        value: `${at}`,
        "aria-label": "Step",
        oninput: (e) => jump(Number(e.target.value)),
      }),
      h("span.place", { vars: { digits: `${last}`.length } }, `${at}/${last}`),
    );

  return {
    /** @param {KeyboardEvent} event */
    key(event) {
      const keys = { ArrowLeft: neighbour(-1), ArrowRight: neighbour(1), Home: 0, End: last };
      const index = keys[/** @type {keyof typeof keys} */ (event.key)];
      const taken = /** @type {Element} */ (event.target).matches("[type=range], .stage *");
      if (index === undefined || taken) return game.key(event);
      event.preventDefault();
      return jump(index);
    },
    draw: () => [
      h("h1.unseen", `Replay of ${roomName(ending)}`),
      game.draw({
        stepper: h(
          "div.replay",
          drawStepper(),
          review?.drawLegend() ??
            h("div.viewpoint", viewpoint.draw(), shareButton(ending, ".small")),
        ),
        status: review?.drawVerdict(at),
        judgement: review?.judgementAt(at),
        aside: review?.drawList(at),
        tools: h(
          "div.tools",
          button("Result", to("watch", ending.room), { look: ".small", icon: "back" }),
          review && shareButton(ending, ".small"),
          recordButton(ending.room),
        ),
      }),
      drawCaption(ending),
    ],
  };
}

addScreen("replay", (signal, code) => openReplay(signal, false, code));
addScreen("review", (signal, code) => openReplay(signal, true, code));

addStylesheet(import.meta.resolve("./replay.css"));
