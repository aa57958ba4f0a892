// Addresses, which all live in the URL's hash, and what a screen is.

/** @import { Child } from "../ui/dom.js" */

/**
 * A screen is opened with a signal, which aborts when the player leaves it, and the rest of its
 * address. `key` gets the single keys that no form field wants.
 * @typedef {{ title(): string, draw(): Child, key?(event: KeyboardEvent): void, wide?: boolean }} Screen
 */

/** @typedef {(signal: AbortSignal, ...parts: string[]) => Screen} OpenScreen */

/** The screens, by the first part of the address. @type {Map<string, OpenScreen>} */
const screens = new Map();

/** Serves `#/NAME` and all below it. @param {string} name @param {OpenScreen} open */
export function addScreen(name, open) {
  if (screens.has(name)) throw new Error(`two screens have the address #/${name}`);
  screens.set(name, open);
}

/** @param {string} name */
export const screenNamed = (name) => screens.get(name);

/** Makes an address: `to("room", code)` is `#/room/CODE`. @param {...string} parts */
export const to = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

/** The parts of the present address. */
export function here() {
  try {
    return location.hash.replace(/^#\/?/, "").split("/").map(decodeURIComponent);
  } catch {
    return ["?"];
  }
}

/** @param {string} hash */
export const go = (hash) => location.assign(hash);

/** Goes to an address, as a step that the back button should skip. @param {string} hash */
export const redirect = (hash) => location.replace(hash);
