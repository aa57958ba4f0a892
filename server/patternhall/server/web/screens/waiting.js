// A room before its game starts: the link to share, and who has come.

/** @import * as P from "../protocol.js" */
import { optionWords, roomName } from "../catalogue.js";
import { isAway } from "../game/frame.js";
import { nameTag } from "../names.js";
import { redirect, to } from "../routes.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { report } from "../ui/notices.js";
import { address, share } from "../ui/share.js";
import { connection, request } from "../wire/connection.js";

/**
 * The rooms that we entered as rematches. Their seats are reserved, so a link would be no use.
 * @type {Set<string>}
 */
export const rematches = new Set();

/** @param {P.Update} update @param {AbortSignal} signal */
export function drawWaiting(update, signal) {
  const { room, seats } = update;
  const link = address(to("room", room));
  const hosting = update.creator === connection.player?.id;
  const seated = seats.filter(Boolean).length;
  const full = seated === seats.length;
  const rematch = rematches.has(room);
  const awaited = full ? "the host" : seats.length > 2 ? "racers" : "an opponent";
  const leave = () => request("resign", { room }, signal).then(() => redirect(to()), report);
  const facts = [roomName(update), ...optionWords(update), update.public ? "public" : "private"];

  return h(
    "div.narrow.waiting",
    h("h1", rematch ? "Rematch offered" : `Waiting for ${awaited}`),
    h("p.aside", facts.join(" · ")),
    !rematch &&
      !full &&
      h(
        "div.card.invitation",
        h("p", "Send the link, or tell them the code."),
        h("strong.code", room),
        h("span.selectable", link),
        button("Share the link", () => share(link, "Link"), { look: ".primary", icon: "share" }),
      ),
    h(
      "ul.card.seats",
      { "aria-label": "Seats", "aria-live": "polite" },
      seats.map(
        (seat, at) =>
          seat &&
          h(
            "li",
            { key: at },
            nameTag(seat),
            at === update.seat && h("small", "You"),
            isAway(update, at) && h("small.away", "Away"),
          ),
      ),
      !full &&
        h(
          "li.open",
          h("span.spinner"),
          count(seats.length - seated, rematch ? "reserved seat" : "open seat"),
        ),
    ),
    h(
      "div.buttons",
      update.seat === null && !hosting
        ? !full &&
            button("Take a seat", () => request("join", { room }, signal).catch(report), {
              look: ".primary",
            })
        : button(hosting ? "Close the room" : "Leave the room", leave),
      hosting &&
        seats.length > 2 &&
        button("Start the race", () => request("start", { room }, signal).catch(report), {
          look: ".primary",
          off: seated < 2,
        }),
    ),
  );
}
