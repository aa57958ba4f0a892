// Handing text and files to the world outside the page.

import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { notify } from "./notices.js";

/** A whole address for one of this page's routes. @param {string} hash */
export const address = (hash) => new URL(hash, location.href).href;

/** @param {string} text @param {string} what such as "Link" */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} copied.`);
  } catch {
    // There is no clipboard on plain HTTP, as on a home network.
    await ask("Copy this", h("span.selectable", text));
  }
}

/**
 * Uses a phone's share sheet, and elsewhere the clipboard.
 * @param {string} text
 * @param {string} what
 */
export async function share(text, what) {
  if (!navigator.share || !matchMedia("(pointer: coarse)").matches) return copy(text, what);
  return navigator.share({ text }).catch((error) => {
    if (error.name !== "AbortError") void copy(text, what);
  });
}

/** @param {Blob} content @param {string} name */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
