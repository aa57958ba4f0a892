// Your unfinished games, kept up to date, and how those that end meanwhile came out.

/** @import * as P from "../protocol.js" */
/** @import { OpenSection } from "../registry/sections.js" */
import { verdict } from "../game/verdict.js";
import { isKnown, roomName } from "../registry/catalogue.js";
import { here } from "../registry/routes.js";
import { addSection } from "../registry/sections.js";
import { card } from "../ui/controls.js";
import { notify } from "../ui/notices.js";
import { connection, listen, request } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";
import { roomOf } from "../wire/rooms.js";
import { drawListings } from "./listings.js";
import { drawResults } from "./online.js";

/** Saved games are not followed, so nothing tells us when one ends. */
const CHECK_MS = 30_000;

/** @type {OpenSection} */
function openOwnGames(signal, profile) {
  /** @type {Set<string>} */
  const listed = new Set();
  /** @type {P.PastGame[]} */
  let ended = [];
  const unfinished = () => profile.reply?.rooms ?? [];

  async function refresh() {
    if (connection.state !== "online") return;
    try {
      profile.reply = await request("profile", {}, signal);
      const open = new Set(unfinished().map(({ room }) => room));
      if ([...listed].every((room) => open.has(room))) return;
      const { games } = await request("history", {}, signal);
      const known = new Set(ended.map(({ room }) => room));
      ended = games.filter(({ room }) => listed.has(room) || known.has(room));
      listed.clear();
    } catch (error) {
      // The list stays as it is until the next look.
      if (!(error instanceof Refusal)) throw error;
    }
  }

  /** @param {P.Update} update */
  function updated({ room, seat, status }) {
    const shown = unfinished().find((listing) => listing.room === room)?.status ?? "over";
    if (profile.reply && seat !== null && shown !== status) void refresh();
  }

  const check = () => !document.hidden && unfinished().some(({ room }) => !roomOf(room));
  const timer = setInterval(() => check() && refresh(), CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  listen("update", updated, signal);
  listen("welcome", () => listed.size && refresh(), signal);

  return () => {
    const rooms = unfinished();
    for (const { room } of rooms) listed.add(room);
    return [
      rooms.length > 0 && card("Your unfinished games", drawListings(rooms, "", false)),
      ended.length > 0 && card("Just ended", drawResults(ended, "")),
    ];
  };
}

/**
 * Tells a player that their game has ended, on any screen but the game's own.
 * @param {P.Update} update
 */
function tellEnding(update) {
  const { room, seat, result, events } = update;
  const ends = events.some(({ type }) => type === "game_over");
  const shown = roomOf(here()[1] ?? "")?.update.room === room || here()[1] === room;
  if (ends && result && seat !== null && isKnown(update) && !shown)
    notify(`${roomName(update)} is over. ${verdict(update, result).headline}.`);
}

listen("update", tellEnding);
addSection("home", 20, openOwnGames);
