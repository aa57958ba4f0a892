// `#/learn/GAME/…`: a game's lesson. The rest of the address is where the player was going.

/** @import { Screen } from "../registry/routes.js" */
import { openLesson } from "../game/lesson.js";
import { GAMES, MODES } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { openMissing } from "../ui/problem.js";
import { noteKnown } from "./offer.js";

/** @param {AbortSignal} signal @param {string} [id] @param {string[]} onward @returns {Screen} */
function openLearn(signal, id = "", ...onward) {
  const lesson = GAMES[id]?.lesson?.();
  if (!lesson) return openMissing();
  const game = GAMES[id];
  let over = false;

  function finish() {
    over = true;
    noteKnown(id);
  }
  const steps = openLesson(game, lesson, finish, signal);

  function drawWayOn() {
    const look = ".primary";
    const { label, href } = game.firstGame;
    if (!onward.length) return button(label, href, { look });
    const mode = onward[0] === "play" ? MODES[onward[1]] : undefined;
    const start = mode ? `Start ${mode.ranked ? "the ranked " : ""}${mode.name}` : "Continue";
    return [
      button(start, () => redirect(to(...onward)), { look }),
      mode?.ranked && button(label, href),
    ];
  }

  const drawClosing = () =>
    h(
      "div.lone",
      h("h1", "Ready to play"),
      lesson.closing.map((text) => h("p", text)),
      h("div.buttons", drawWayOn(), button("How to play", to("help", id))),
    );

  return {
    wide: true,
    title: () => "Lesson",
    draw: () => (over ? drawClosing() : [h("h1.unseen", `${game.name}: lesson`), steps.draw()]),
    key: (event) => over || steps.key(event),
  };
}

addScreen("learn", openLearn);
