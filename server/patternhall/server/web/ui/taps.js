// One intent is one action: keeps the second half of a double tap or key from doing anything new.

const DOUBLE_MS = 500;
/** Nobody acts on what they have seen for less than this. */
const REACTION_MS = 200;
const NEAR_PX = 30;
const CONTROLS = "button, a, label, summary";
/** The buttons that make a move. Other controls may be tapped quickly on purpose. */
const MOVES = ".controls > .button:not([aria-disabled])";

/** The latest tap that counted, unless a key has been pressed since. */
let tap = noTap();
/** The latest key, when it last counted, and whether it has just come again. */
let key = { name: "", at: -Infinity, doubled: false };

function noTap() {
  return { x: 0, y: 0, at: -Infinity, move: false, ...describe(null) };
}

/** Whether a key is held, or is the second half of a double press. @param {KeyboardEvent} event */
export const repeated = (event) => event.repeat || key.doubled;

/** Lets the latest move be made again, once the player can have seen that their turn is back. */
export function noteNewTurn() {
  const [lastTap, lastKey] = [tap, key];
  setTimeout(() => {
    lastTap.move = false;
    lastKey.name = "";
  }, REACTION_MS);
}

/** Guards every screen and dialog from now on. */
export function guardInput() {
  addEventListener("keydown", pressed, { capture: true });
  addEventListener("click", (event) => (event.detail ? tapped : activated)(event), {
    capture: true,
  });
  addEventListener("change", ({ target }) => tap.at > key.at && releaseFocus(target));
}

/** @param {KeyboardEvent} event */
function pressed({ key: name, repeat, timeStamp: at }) {
  // A held space bar presses its button only once, as it is let go.
  if (repeat && name === " ") return;
  const doubled = repeat || (name === key.name && at - key.at < DOUBLE_MS);
  key = { name, doubled, at: doubled && !repeat ? key.at : at };
  tap = noTap();
}

/** A click that a key made. @param {MouseEvent} event */
function activated(event) {
  const button = /** @type {Element} */ (event.target).closest(".button");
  const again = key.doubled && ["Enter", " "].includes(key.name);
  if (button && again && event.timeStamp - key.at < 2 * DOUBLE_MS) drop(event);
}

/** @param {MouseEvent} event */
function tapped(event) {
  const { clientX: x, clientY: y, timeStamp: at } = event;
  const target = /** @type {Element} */ (event.target);
  if (at - tap.at < DOUBLE_MS && Math.hypot(x - tap.x, y - tap.y) < NEAR_PX) {
    const now = describe(document.elementFromPoint(tap.x, tap.y));
    const replaced = now.control !== tap.control || now.words !== tap.words;
    const neighbour = now.control === tap.control && !tap.control?.contains(target);
    if (!neighbour && (replaced || tap.move)) return drop(event);
  }
  tap = { x, y, at, move: target.closest(MOVES) !== null, ...describe(target) };
  key = { ...key, name: "", doubled: false };
  releaseFocus(target.closest("button"));
}

/** The control that an element is part of, and what it says. @param {Element | null} element */
function describe(element) {
  const control = element?.closest(CONTROLS) ?? null;
  return { control, words: control?.getAttribute("aria-label") ?? control?.textContent };
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopPropagation();
  releaseFocus(/** @type {MouseEvent} */ (event).detail ? document.activeElement : null);
}

/**
 * Beside a board, a control that was clicked would keep the keys that are meant for the board.
 * @param {EventTarget | null} control
 */
function releaseFocus(control) {
  const keepsKeys = ".game :is(button, select, [type=checkbox], [type=radio])";
  if (control instanceof HTMLElement && control.matches(keepsKeys)) control.blur();
}
