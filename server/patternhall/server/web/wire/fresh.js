// Replies that the server does not push, asked for again whenever they may have changed.

import { Expected } from "../ui/expected.js";
import { connection, listen, whileOnline } from "./connection.js";
import { Refusal } from "./refusal.js";

/** How often a page about other players is asked for again, since nothing says when they change. */
export const OTHERS_MS = 30_000;
/** A page about the player has others' names on it too, and a streak that can run out. */
const OWN_MS = 300_000;

const changes = new EventTarget();

/** Makes every open page ask again, because something of the player's own has changed. */
export const outdate = () => changes.dispatchEvent(new Event("outdated"));

/**
 * Asks now, and again after a break in the connection, after `outdate`, and when the player comes
 * back to the tab. The old reply stays on show meanwhile.
 * @template Reply
 * @param {() => Promise<Reply>} ask
 * @param {AbortSignal} signal
 * @param {number} [everyMs] also ask this often, while the tab is in view
 */
export function keepFresh(ask, signal, everyMs = OWN_MS) {
  /** @type {Expected<Reply>} */
  const page = new Expected();
  let timer = 0;

  /** @param {number} ms */
  function renewIn(ms) {
    clearTimeout(timer);
    timer = setTimeout(renewIfSeen, ms);
  }

  /** @param {unknown} error */
  function refused(error) {
    if (!(error instanceof Refusal && error.passing)) throw error;
    renewIn(error.retryMs);
    if (page.reply === null) throw error;
    return page.reply;
  }

  function renew() {
    if (connection.state !== "online" || signal.aborted) return;
    renewIn(everyMs);
    void page.expect(ask().catch(refused));
  }
  const renewIfSeen = () => document.hidden || renew();

  whileOnline(renew, signal);
  changes.addEventListener("outdated", renewIfSeen, { signal });
  document.addEventListener("visibilitychange", renewIfSeen, { signal });
  return page;
}

/**
 * Does what `keepFresh` does for a list that comes in pages, newest first. `older` adds a page.
 * @template {{ next: string | null }} Page
 * @param {(before: string | null) => Promise<Page>} ask
 * @param {AbortSignal} signal
 */
export function keepPagesFresh(ask, signal) {
  let wanted = 1;

  /** @param {Page[]} pages those that we have */
  async function complete(pages) {
    while (pages.length < wanted && pages.at(-1)?.next !== null)
      pages.push(await ask(pages.at(-1)?.next ?? null));
    return pages;
  }

  const pages = keepFresh(() => complete([]), signal);
  function older() {
    const shown = [...(pages.reply ?? [])];
    wanted = shown.length + 1;
    return pages.expect(complete(shown));
  }
  return { pages, older };
}

listen("renamed", outdate);
