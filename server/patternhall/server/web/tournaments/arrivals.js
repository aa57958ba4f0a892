// An entrant's game comes unasked, on any screen. It opens unless it would interrupt something,
// and then the shell's banner leads to it.

/** @import * as P from "../protocol.js" */
import { MODES, isSaved } from "../registry/catalogue.js";
import { go, here, to } from "../registry/routes.js";
import { notify, retract } from "../ui/notices.js";
import { recall, remember } from "../ui/preferences.js";
import { play } from "../ui/sound.js";
import { listen } from "../wire/connection.js";
import { ownGameIn } from "../wire/rooms.js";

const BEGUN = "Your tournament game has begun.";
const FIRST_TURN = `${BEGUN} Do not miss your first turn.`;
/**
 * The notice of a game that has begun. On a device that comes later, the first move may have been
 * made.
 */
const UNDER_WAY = "Your tournament game is under way.";

/** @type {Set<string>} */
const arrived = new Set();
let announced = "";

/** @param {P.Update} update */
function arrive({ room, mode, tournament, seat, status, seq }) {
  if (room === announced && status === "over") [BEGUN, FIRST_TURN, UNDER_WAY].forEach(retract);
  if (!tournament || seat === null || status !== "playing" || arrived.has(room)) return;
  arrived.add(room);
  // Whoever has seen this game, and then loads another page, means to look at that page.
  if (recall("tournament game") === room) return;
  if (!document.hidden) remember("tournament game", room);
  play("turn");
  announced = room;
  notify(seq > 1 ? UNDER_WAY : MODES[mode]?.seats === 2 ? FIRST_TURN : BEGUN);
  if (!isBusy()) go(to("room", room));
}

function isBusy() {
  const shown = ownGameIn(here()[1]);
  return (shown && !isSaved(shown)) || document.activeElement?.matches("form input:not([type])");
}

listen("update", arrive);
