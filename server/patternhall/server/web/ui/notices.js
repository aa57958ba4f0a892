// Short messages at the edge of the screen, and words that only a screen reader says.

import { Refusal } from "../wire/refusal.js";
import { iconButton } from "./controls.js";
import { h, redraw } from "./dom.js";

const SHOWN_MS = 7000;
const MAX_NOTICES = 3;
const MAX_SPOKEN = 5;

/** @type {{ text: string, problem: boolean }[]} */
let notices = [];

/** @param {string} text */
export function notify(text, problem = false) {
  const notice = { text, problem };
  notices = [...notices.filter((other) => other.text !== text), notice].slice(-MAX_NOTICES);
  setTimeout(() => dismiss(notice), SHOWN_MS);
  redraw();
}

/**
 * Shows why a request was refused. Any other error is a bug, and is thrown on.
 * @param {unknown} error
 */
export function report(error) {
  if (!(error instanceof Refusal)) throw error;
  notify(error.message, true);
}

/** Takes back a notice that is no longer true. @param {string} text */
export function retract(text) {
  notices.filter((notice) => notice.text === text).forEach(dismiss);
}

/** @param {object} notice */
function dismiss(notice) {
  notices = notices.filter((other) => other !== notice);
  redraw();
}

export function drawNotices() {
  return h(
    "div.notices",
    { role: "status", "aria-atomic": false },
    notices.map((notice) =>
      h(
        "div.notice",
        { key: notice.text, class: { problem: notice.problem } },
        h("span", notice.text),
        iconButton("cross", "Dismiss", () => dismiss(notice)),
      ),
    ),
  );
}

/** @param {string} text */
export function speak(text) {
  const log = document.getElementById("spoken");
  if (!log || !text) return;
  log.appendChild(document.createElement("p")).textContent = text;
  if (log.childElementCount > MAX_SPOKEN) log.firstElementChild?.remove();
}
