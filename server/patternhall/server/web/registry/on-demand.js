// Files that are fetched when one of their screens is first opened, and not with the first page.

/** @import { Screen } from "./routes.js" */
import { busy } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { stylesheetsLoaded } from "../ui/stylesheets.js";

const RETRY_MS = 2000;
/** A file that never loads must not make the page flicker. */
const BETWEEN_RELOADS_MS = 10_000;

/** What each screen still lacks. @type {Map<string, (() => Promise<unknown>)[]>} */
const lacking = new Map();

/**
 * Fetches a file when one of these screens is first opened. The file adds its screens, and its
 * sections of them, as it loads.
 * @param {string[]} screens
 * @param {() => Promise<unknown>} load an `import()`
 */
export function onDemand(screens, load) {
  for (const name of screens) lacking.set(name, [...(lacking.get(name) ?? []), load]);
}

/**
 * Does what `onDemand` does, for a file whose exports are wanted. The function gives them, on those
 * screens only.
 * @template Module
 * @param {string[]} screens
 * @param {() => Promise<Module>} load
 */
export function fetchedFor(screens, load) {
  /** @type {Module} */
  let module;
  onDemand(screens, async () => (module = await load()));
  return () => module;
}

/** The screens that call a game's `openView`. */
export const BOARD_SCREENS = ["room", "watch", "replay", "review", "learn"];

/** @param {string} name */
export async function loadScreen(name) {
  await Promise.all((lacking.get(name) ?? []).map((load) => load()));
  if (!(await stylesheetsLoaded())) throw new Error("a stylesheet did not load");
  lacking.delete(name);
}

/**
 * Opens a screen at once if it lacks nothing, and else stands in for it meanwhile.
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {() => Screen} open
 * @returns {Screen}
 */
export function openWhenLoaded(name, signal, open) {
  if (!lacking.has(name)) return open();
  /** @type {Screen} */
  let screen = { title: () => "", draw: () => busy("Loading…") };
  loadScreen(name)
    .then(
      () => {
        if (!signal.aborted) screen = open();
      },
      (error) => {
        reportError(error);
        screen = { title: () => "", draw: drawFailure };
        void reloadWhenPossible(signal);
      },
    )
    .finally(redraw);
  return {
    title: () => screen.title(),
    draw: () => screen.draw(),
    key: (event) => screen.key?.(event),
    get wide() {
      return screen.wide;
    },
  };
}

/**
 * Loads the page again once the server can send it, because until then a browser remembers a failed
 * import. The address brings the player back to their screen.
 * @param {AbortSignal} [signal] calls it off
 */
export async function reloadWhenPossible(signal) {
  const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (arrival?.type === "reload") await pause(BETWEEN_RELOADS_MS - performance.now());
  while (!signal?.aborted) {
    const reply = await fetch(location.href, { cache: "no-store", signal }).catch(() => null);
    if (reply?.ok && !signal?.aborted) return location.reload();
    await pause(RETRY_MS);
  }
}

function drawFailure() {
  return h(
    "div.lone",
    h("h1", "This page did not load"),
    h("p", "The connection broke, or the site has been updated. Your games are safe."),
    busy("Trying again…"),
  );
}
