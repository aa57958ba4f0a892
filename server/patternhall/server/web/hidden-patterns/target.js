// The target, and beside it its other three turns (H2, H22).

import { h } from "../ui/dom.js";
import { drawBlock } from "./board.js";
import { turnedTargets, turnedTargetsToggle } from "./settings.js";

const TURN_NAMES = ["Rotated a quarter", "Rotated by half", "Rotated three quarters"];

/** The block after a quarter turn clockwise. @param {string[]} block */
export function turned([top, bottom]) {
  const next = (/** @type {string} */ arrow) => "ESWN"["NESW".indexOf(arrow)];
  return [next(bottom[0]) + next(top[0]), next(bottom[1]) + next(top[1])];
}

/** @param {string[]} target */
export function drawTurns(target) {
  let block = target;
  return TURN_NAMES.map((name) => drawBlock((block = turned(block)), name));
}

/** @param {string[] | null} target */
export function drawTarget(target) {
  return h(
    "section.targets",
    { "aria-label": "Target" },
    h(
      "div.target",
      { key: target?.join() },
      target ? drawBlock(target, "Target") : h("span.unknown", "?"),
    ),
    h("div.turns", { key: target?.join() }, target && turnedTargets.isOn() && drawTurns(target)),
    turnedTargetsToggle(),
  );
}
