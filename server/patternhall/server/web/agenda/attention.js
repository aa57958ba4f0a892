// How the agenda reaches a player who is not looking: the tab's title, the app's icon and a sound.

import { redraw } from "../ui/dom.js";
import { play } from "../ui/sound.js";
import { calling, gameIn, isOurTurn, shownRoom, slowTurns } from "./games.js";
import { matchOnOffer, offersToUs, startingSoon } from "./prompts.js";
import { agenda, onChange } from "./store.js";

const TICK_MS = 1000;
/** With no countdown on show, the waits of slow games still grow. */
const SLOW_TICK_MS = 20_000;

/** All that has called for the player, so that each thing sounds once. @type {string[]} */
let sounded = [];
let ticker = 0;

/** What comes first in the tab's title, or "". */
export function titleAlert() {
  const [shown, slow] = [gameIn(shownRoom()), slowTurns().length];
  const count = slow ? ` (${slow})` : "";
  if (calling().some(isOurTurn) || (shown && isOurTurn(shown))) return `● Your turn${count}`;
  if (matchOnOffer()) return `● Opponent ready${count}`;
  if (startingSoon()) return `● Starting soon${count}`;
  if (slow) return `● Your turn${count}`;
  const [offer] = offersToUs();
  return offer ? `● ${offer.kind === "rematch" ? "Rematch" : "Challenge"}` : "";
}

/** @param {boolean} silently */
function attract(silently) {
  const busy = agenda.games.some((game) => game.busy);
  const turns = [...calling().filter(isOurTurn), ...(busy ? [] : slowTurns())];
  const calls = [
    ...turns.map(({ room }) => room),
    offersToUs().length ? "offer" : "",
    matchOnOffer() ? "match" : "",
    startingSoon()?.tournament ?? "",
  ].filter(Boolean);
  // The room on the screen sounds its own turns, without waiting for the agenda.
  if (!silently && calls.some((call) => !sounded.includes(call) && call !== shownRoom()))
    play("turn");
  sounded = [...calls, ...slowTurns().map(({ room }) => room)];

  clearTimeout(ticker);
  const counting =
    busy || agenda.search || agenda.tournaments.length || agenda.offers.some(({ slow }) => !slow);
  ticker = setTimeout(attract, counting ? TICK_MS : SLOW_TICK_MS, false);
  redraw();
}

onChange((before) => {
  attract(before === null);
  // Only an installed app has an icon, and it may lack the permission.
  navigator.setAppBadge?.(slowTurns().length).catch(() => {});
});
