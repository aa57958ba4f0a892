// Lists of rooms, and following the lobby's.

/** @import * as P from "../protocol.js" */
import { isKnown, optionWords, roomName } from "../registry/catalogue.js";
import { to } from "../registry/routes.js";
import { gameRow } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { connection, listen, request, unsubscribe, whileOnline } from "../wire/connection.js";

/** @param {() => Omit<P.Lobby, "type">} filter @param {AbortSignal} signal */
export function followLobby(filter, signal) {
  /** @type {Expected<Pick<P.LobbyPage, "rooms" | "total">>} */
  const page = new Expected();
  const refresh = () => page.expect(request("lobby", filter(), signal));
  whileOnline(refresh, signal);
  listen("lobby", (changed) => (page.reply = changed), signal);
  signal.addEventListener("abort", () => unsubscribe({ type: "leave_lobby" }));
  return { page, refresh };
}

/**
 * @param {P.Listing[]} rooms
 * @param {string} none what to say if there are none
 */
export function drawListings(rooms, none) {
  const known = rooms.filter(isKnown);
  return known.length ? h("ul.rows", known.map(drawListing)) : h("p.empty", none);
}

/** @param {P.Listing} listing */
function drawListing(listing) {
  const seated = listing.seats.filter((seat) => seat !== null);
  const open = listing.seats.length - seated.length;
  const ours = seated.some(({ id }) => id === connection.player?.id);
  const [verb, route] = ours ? ["Return", "room"] : open ? ["Join", "room"] : ["Watch", "watch"];
  const facts = [roomName(listing), ...optionWords(listing), open > 0 && count(open, "open seat")];
  return gameRow(
    { key: listing.room, game: listing.game, href: to(route, listing.room) },
    [drawSeated(seated, true), h("small", facts.filter(Boolean).join(" · "))],
    h("span.button.small", verb),
  );
}

/** @param {(P.Seat | null)[]} seats @param {boolean} [live] */
export function drawSeated(seats, live = false) {
  const between = h("span.versus", seats.length > 2 ? "," : "v");
  return h(
    "strong.seated",
    seats.length
      ? seats.map((seat, at) => [
          at > 0 && between,
          nameTag(seat),
          live && seat?.connected === false && h("small.away", "Away"),
        ])
      : "Nobody yet",
  );
}
