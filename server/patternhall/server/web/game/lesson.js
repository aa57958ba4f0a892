// Leads a player through a lesson: set positions on a game's own screen, with no server and no clock.

/** @import * as P from "../protocol.js" */
/** @import { Game, GameView, Lesson, LessonReply as Reply, LessonStep as Step } from "../registry/catalogue.js" */
import { button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { activates, focus, onControl } from "../ui/keys.js";
import { play } from "../ui/sound.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { repeated } from "../ui/taps.js";
import { Room } from "../wire/room.js";

/** @type {P.Seat[]} */
const SEATS = ["Learner", "Rival"].map((name) => ({
  id: name,
  name,
  kind: "human",
  connected: true,
}));

/** A room whose actions go to a step of a lesson, and not to the server. */
class StepRoom extends Room {
  /** The latest reply. @type {Reply | null} */
  said = null;
  #step;

  /** @param {Game} game @param {string} mode @param {Step} step */
  constructor(game, mode, step) {
    const prompt = { number: 1, actions: step.offers(step.view) };
    const room = { room: "", game: game.id, mode, options: {}, status: "playing", seats: SEATS };
    const state = { seq: 0, seat: 0, view: step.view, events: [], clock_ms: null, result: null };
    super(/** @type {any} */ ({ ...room, ...state, prompt }));
    this.#step = step;
  }

  /** @override @param {P.Action} action */
  act(action) {
    if (this.offers(action.type)) this.say(this.#step.reply(action, this.update.view));
  }

  /** @param {Reply} reply */
  say(reply) {
    const { view = this.update.view, events = [], leadsTo, tone } = reply;
    const seq = this.update.seq + 1;
    const prompt = leadsTo ? null : { number: seq + 1, actions: this.#step.offers(view) };
    this.said = reply;
    this.receive(/** @type {any} */ ({ ...this.update, seq, view, events, prompt }));
    // The game's commentary sounds a move that has events.
    if (tone && !events.length) play(tone);
    redraw();
    if (leadsTo) queueMicrotask(() => focus(".lesson .onward"));
  }
}

/**
 * @param {Game} game
 * @param {Lesson} lesson
 * @param {() => void} finish called after the last step, or when the player skips the rest
 * @param {AbortSignal} signal
 */
export function openLesson(game, { mode, steps }, finish, signal) {
  let index = 0;
  let attempt = new AbortController();
  /** @type {StepRoom} */
  let room;
  /** @type {GameView} */
  let screen;

  /** @param {number} at */
  function begin(at) {
    attempt.abort();
    scrollTo(0, 0);
    if (at === steps.length) return finish();
    [index, attempt] = [at, new AbortController()];
    room = new StepRoom(game, mode, steps[at]);
    screen = game.openView(room, attempt.signal);
  }

  function goOn() {
    begin(room.said?.leadsTo === "next" ? index + 1 : index);
    focus("main");
  }

  function drawCoach() {
    const { title, task } = steps[index];
    const { words = task, tone, picture } = room.said ?? {};
    return h(
      "section.status.coach",
      { "aria-label": "Lesson", class: { [tone ?? "ours"]: true } },
      h(
        "div.words",
        { "aria-live": "polite" },
        h("h2", h("small", `${index + 1} of ${steps.length}`), " ", title),
        h("p", picture, tone && icon(tone === "good" ? "check" : "cross"), words),
      ),
      h("span.fuse", { vars: { left: (index + 1) / steps.length } }),
    );
  }

  function drawOnward() {
    const leadsTo = room.said?.leadsTo;
    const label = leadsTo === "next" ? "Next" : "Try again";
    return leadsTo && h("div.controls", button(label, goOn, { look: ".primary.onward" }));
  }

  function drawHelp() {
    const show = () => room.say(steps[index].show(room.update.view));
    const look = ".small";
    return h(
      "div.lesson-bar",
      button("Show me", show, { look, icon: "bulb", off: Boolean(room.said?.leadsTo) }),
      button("Skip the lesson", () => begin(steps.length), { look }),
    );
  }

  begin(0);
  signal.addEventListener("abort", () => attempt.abort());

  return {
    /** @param {KeyboardEvent} event */
    key(event) {
      if (!room.said?.leadsTo) screen.key(event);
      else if (activates(event) && !onControl(event) && !repeated(event)) goOn();
    },
    draw() {
      const best = room.said?.advised;
      const judgement = best && /** @type {P.Judgement} */ ({ best });
      return h(
        "div.lesson",
        { "data-look": steps[index].look },
        screen.draw({ status: drawCoach(), stepper: drawOnward(), tools: drawHelp(), judgement }),
      );
    },
  };
}

addStylesheet(import.meta.resolve("./lesson.css"));
