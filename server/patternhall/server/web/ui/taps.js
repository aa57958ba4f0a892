// Keeps a tap or a key from reaching a control that it was not meant for.

const DOUBLE_MS = 500;
const NEAR_PX = 30;

/**
 * Drops the second half of a double tap if the first has changed what lies under the finger.
 * @param {() => string} scene changes when the controls do
 * @param {AbortSignal} signal
 */
export function guardTaps(scene, signal) {
  let last = { x: 0, y: 0, at: -Infinity, scene: "" };

  /** @param {MouseEvent} event */
  function tapped(event) {
    const { clientX: x, clientY: y, timeStamp: at } = event;
    const byKeyboard = event.detail === 0;
    if (byKeyboard) return;
    const doubled = at - last.at < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < NEAR_PX;
    const target = /** @type {Element} */ (event.target);
    // A board stays where it is, so taps on it always count.
    if (doubled && scene() !== last.scene && target.closest("button, a, label")) {
      event.preventDefault();
      event.stopPropagation();
      last.at = at;
      return;
    }
    last = { x, y, at, scene: scene() };
    // A clicked button would keep the focus, and take the Enter that is meant for the board.
    const move = target.closest(".controls > .button");
    if (move instanceof HTMLElement) move.blur();
  }

  addEventListener("click", tapped, { capture: true, signal });
}
