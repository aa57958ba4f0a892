// Takes the player to a game of theirs when it starts, and keeps them present in their timed rooms.

/** @import * as P from "../protocol.js" */
/** @import { Game } from "./games.js" */
/** @import { Agenda } from "./store.js" */
import { verdict } from "../game/verdict.js";
import { isKnown, roomName } from "../registry/catalogue.js";
import { loadScreen } from "../registry/on-demand.js";
import { go, here, redirect, to } from "../registry/routes.js";
import { notify } from "../ui/notices.js";
import { recall, remember } from "../ui/preferences.js";
import { play } from "../ui/sound.js";
import { listen } from "../wire/connection.js";
import { attend, roomOf } from "../wire/rooms.js";
import {
  calling,
  gameIn,
  gameWords,
  isAgainstPlayer,
  isTicking,
  isUnderWay,
  shownRoom,
  tickingHere,
} from "./games.js";
import { agenda, onChange } from "./store.js";

/** The rest of a word that is being typed would be played as moves, so a game waits for a pause. */
const TYPING_MS = 1500;

let typedAt = -Infinity;
let pause = 0;

/** @param {Agenda | null} before */
function changed(before) {
  for (const { room, timed, done } of agenda.games) if (timed && !done) attend(room);
  // A game must not spend its clock on fetching its board.
  if (agenda.games.some(({ timed }) => timed) || agenda.offers.length || agenda.tournaments.length)
    loadScreen("room").catch(() => {});

  const begun = agenda.games.filter((game) => hasBegun(game, before));
  const game = begun.find(({ timed }) => timed) ?? begun[0];
  if (game) return arrive(game);

  const left = before?.games.find((was) => was.room === shownRoom() && isTicking(was));
  const next = left && !tickingHere() && calling().find(({ busy }) => busy);
  if (next) open(next.room);
}

/**
 * Whether a game has begun by someone else's act, or on another device.
 * @param {Game} game
 * @param {Agenda | null} before
 */
function hasBegun(game, before) {
  if (!isUnderWay(game) || !(game.tournament || isAgainstPlayer(game))) return false;
  // Whoever has seen a game, and then loads another page, means to look at that page.
  if (!before) return !!game.tournament && recall("tournament game") !== game.room;
  const was = before.games.find(({ room }) => room === game.room);
  return was ? was.status === "waiting" : game.timed;
}

/** @param {Game} game */
function arrive(game) {
  // An organiser who plays does so in another tab, or on a phone.
  if (here()[0] === "display") return;
  if (game.tournament && !document.hidden) remember("tournament game", game.room);
  if (game.room === shownRoom()) return scrollTo(0, 0);
  play("turn");
  const playing = gameIn(shownRoom());
  // A prompt leads to a timed game meanwhile. A slow one interrupts no game at all.
  if (!(game.timed ? tickingHere() : calling().length || (playing && isUnderWay(playing))))
    open(game.room);
  else if (!game.timed) notify(`${gameWords(game)} has begun. It waits for you on the home page.`);
}

/** @param {string} code */
function open(code) {
  clearTimeout(pause);
  // The player may have had no time to read how the game on the screen has ended.
  tellEnding(roomOf(shownRoom())?.update);
  const waitMs = typedAt + TYPING_MS - performance.now();
  if (waitMs > 0) pause = setTimeout(() => gameIn(code) && !tickingHere() && open(code), waitMs);
  else (here()[0] === "queue" ? redirect : go)(to("room", code));
}

/** Tells the result of a game of ours, if this update is the one that ends it. @param {P.Update} [update] */
function tellEnding(update) {
  const ends = update?.events.some(({ type }) => type === "game_over");
  if (ends && update?.result && update.seat !== null && isKnown(update))
    notify(`${roomName(update)} is over. ${verdict(update, update.result).headline}.`);
}

onChange(changed);
listen("update", (update) => update.room === shownRoom() || tellEnding(update));
addEventListener("input", (event) => {
  if (event instanceof InputEvent && !shownRoom()) typedAt = performance.now();
});
