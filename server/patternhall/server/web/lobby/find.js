// Finding someone to challenge: by a part of their name, or among your recent opponents.

/** @import * as P from "../protocol.js" */
import { go, to } from "../registry/routes.js";
import { card, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { connection, request } from "../wire/connection.js";
import { keepFresh } from "../wire/fresh.js";
import { linkedPlayer } from "../wire/site.js";
import { drawPlayers } from "./online.js";

/** No name is longer. */
const MAX_TYPED = 64;
const NOBODY = "Nobody who takes challenges has that in their name.";

/** @param {AbortSignal} signal */
export function openFinder(signal) {
  /** @type {Expected<P.FoundPlayers> | null} */
  let found = null;

  /** @param {string} typed */
  function find(typed) {
    const id = linkedPlayer(typed);
    if (id) return go(to("player", id));
    found = new Expected(request("find_players", { name: typed.slice(0, MAX_TYPED) }, signal));
  }

  /** @param {P.FoundPlayers} reply */
  const drawFound = ({ players }) =>
    players.some(({ id }) => id !== connection.player?.id)
      ? drawPlayers(players)
      : h("p.empty", NOBODY);

  return () =>
    card(
      "Find a player",
      textForm({ label: "Part of a name", submit: "Find" }, find),
      h("div", { "aria-live": "polite" }, found?.draw(drawFound, "Searching…")),
    );
}

/** Opens the card of recent opponents, which shows only if there are any. @param {AbortSignal} signal */
export function openRecent(signal) {
  const recent = keepFresh(() => request("recent_opponents", {}, signal), signal);
  return () =>
    recent.reply?.players.length
      ? card("Recent opponents", drawPlayers(recent.reply.players))
      : null;
}
