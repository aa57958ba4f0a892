// The search for a quick match. The agenda says what it is. A place ends with the connection that
// asked for it, so this tab only remembers whether it must ask again after a break or a reload.

/** @import * as P from "../protocol.js" */
import { notify, report } from "../ui/notices.js";
import { connection, listen, request } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";
import { isAiDuel } from "./games.js";
import { agenda, onChange } from "./store.js";

/** @typedef {{ game: string, mixed: boolean, ask: boolean }} Wish */

/** The other player may be asked too, and has 20 s. */
const ACCEPTED_MS = 23_000;
/** A page that comes back later than this was not reloaded, but left. */
const RELOAD_MS = 60_000;
const KEPT = "patternhall.search";

/** What this tab has asked for, while that stands. @type {Wish | null} */
let wish = null;
/** The timed games against players that we had when it was asked. @type {string[]} */
let busyBefore = [];
/** The `queue` that has no reply yet. @type {AbortController | null} */
let asking = null;
let mustAskAgain = false;
let acceptedTimer = 0;

const busyRooms = () => agenda.games.filter(({ busy }) => busy).map(({ room }) => room);

/** The search that this tab has asked for, or else the one that another device holds. */
export const currentSearch = () => wish ?? agenda.search;

/** @param {Wish} wanted */
export function seek({ game, mixed, ask }) {
  forget();
  wish = { game, mixed, ask };
  busyBefore = busyRooms();
  void enter();
}

/** Sets whether this tab's search, if it has one, asks before it seats. */
export function askFirst(ask = true) {
  if (wish && wish.ask !== ask) seek({ ...wish, ask });
}

export function cancelSearch() {
  forget();
  return request("unqueue", {}).catch(report);
}

/** Takes the match that is on offer. @param {Omit<Wish, "ask">} search */
export function acceptMatch(search) {
  seek({ ...search, ask: false });
  acceptedTimer = setTimeout(() => {
    notify("That opponent has gone. You keep your place in the queue.");
    askFirst();
  }, ACCEPTED_MS);
}

function forget() {
  clearTimeout(acceptedTimer);
  asking?.abort();
  [wish, asking, mustAskAgain] = [null, null, false];
}

async function enter() {
  mustAskAgain = connection.state !== "online";
  if (!wish || mustAskAgain) return;
  const { signal } = (asking = new AbortController());
  try {
    await request("queue", wish, signal);
    asking = null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "unavailable") setTimeout(() => signal.aborted || enter(), error.retryMs);
    else {
      forget();
      report(error);
    }
  }
}

function agendaChanged() {
  const { search } = agenda;
  // We may have been matched just as the connection broke.
  if (busyRooms().some((room) => !busyBefore.includes(room))) forget();
  else if (mustAskAgain && search && search.game !== wish?.game) forget();
  else if (mustAskAgain) void enter();
}

/** Lets go of a search that another device has taken over. @param {P.Queued} place */
function placed({ game, mixed, ask }) {
  const ours = game === wish?.game && mixed === wish.mixed && ask === wish.ask;
  if (!ours && !asking && !mustAskAgain) forget();
}

/** @param {P.Unqueued} ended */
function unplaced({ reason }) {
  if (!wish) return;
  if (reason === "disconnected") return void enter();
  if (reason !== "matched") return void (asking || forget());
  // The queue's page and the offer of a match both say that it gives these up.
  for (const { room } of wish.ask && !asking ? [] : agenda.games.filter(isAiDuel))
    request("resign", { room }).catch(() => {});
  // A `queue` that crossed the match would start another search.
  if (asking) void cancelSearch();
  else forget();
}

function keepForReload() {
  if (wish) sessionStorage.setItem(KEPT, JSON.stringify({ wish, busyBefore, at: Date.now() }));
}

function resumeAfterReload() {
  const kept = JSON.parse(sessionStorage.getItem(KEPT) ?? "null");
  sessionStorage.removeItem(KEPT);
  if (kept && Date.now() - kept.at < RELOAD_MS)
    [wish, busyBefore] = [{ ...kept.wish, ask: true }, kept.busyBefore];
  addEventListener("pagehide", keepForReload);
}

onChange(agendaChanged);
listen("queued", placed);
listen("unqueued", unplaced);
listen("turned away", forget);
listen("welcome", () => {
  asking?.abort();
  [asking, mustAskAgain] = [null, wish !== null];
});
try {
  resumeAfterReload();
} catch {
  // A browser that forbids storage ends the search at a reload.
}
