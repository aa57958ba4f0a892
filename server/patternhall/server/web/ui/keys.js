// What the two boards have in common for the keyboard.

/** @type {Record<string, [right: number, down: number] | undefined>} */
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** @param {KeyboardEvent} event */
export const activates = (event) => event.key === "Enter" || event.key === " ";

/**
 * Whether Enter or Space now belongs to a link, button or box that has the focus.
 * @param {KeyboardEvent} event
 */
export function onControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("[type=checkbox], [type=radio]")) return key === " ";
  return target.matches("a, button, summary, input, select");
}

/** @param {string} selector */
export function focus(selector) {
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus({
    preventScroll: true,
  });
}
