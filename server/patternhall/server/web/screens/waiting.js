// A room before its game starts: the link to share, and who has come.

/** @import * as P from "../protocol.js" */
import { isAway } from "../game/frame.js";
import { optionWords, roomName } from "../registry/catalogue.js";
import { redirect, to } from "../registry/routes.js";
import { drawBesideSeat } from "../registry/sections.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { share } from "../ui/share.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request } from "../wire/connection.js";
import { linkTo } from "../wire/site.js";

/** The player whom the challenge on the screen waits for. */
let challenged = { id: "", page: /** @type {Expected<P.PublicProfilePage>} */ (new Expected()) };

/** @param {string} id */
function challengedName(id) {
  if (challenged.id !== id)
    challenged = { id, page: new Expected(request("public_profile", { player: id })) };
  const player = challenged.page.reply?.player;
  return player ? nameTag(player) : "Reserved seat";
}

/** @param {P.Update} update @param {AbortSignal} signal */
export function drawWaiting(update, signal) {
  const { room, seats } = update;
  const link = linkTo("room", room);
  const hosting = update.creator === connection.player?.id;
  const seated = seats.filter(Boolean).length;
  const full = seated === seats.length;
  const { reserved, challenge } = update;
  const seatForUs = !full && (reserved?.includes(connection.player?.id ?? "") ?? true);
  const offer = challenge ? `Challenge ${hosting ? "sent" : "offered"}` : "Rematch offered";
  const host = challenge ? "the challenger" : "the host";
  const awaited = full ? host : seats.length > 2 ? "racers" : "an opponent";
  const leave = () =>
    request(challenge && !hosting ? "decline" : "resign", { room }, signal).then(
      () => redirect(to()),
      report,
    );
  const facts = [roomName(update), ...optionWords(update), update.public ? "public" : "private"];

  return h(
    "div.narrow.waiting",
    h("h1", reserved && !full ? offer : `Waiting for ${awaited}`),
    h("p.aside", facts.join(" · ")),
    challenge && h("p.aside", "It expires 2 minutes after it was sent."),
    !reserved &&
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
            drawBesideSeat(update, at),
          ),
      ),
      !full &&
        h(
          "li.open",
          h("span.spinner"),
          challenge && reserved?.[1]
            ? challengedName(reserved[1])
            : count(seats.length - seated, reserved ? "reserved seat" : "open seat"),
        ),
    ),
    h(
      "div.buttons",
      update.seat === null && !hosting
        ? seatForUs &&
            button("Take a seat", () => request("join", { room }, signal).catch(report), {
              look: ".primary",
            })
        : button(hosting ? (challenge ? "Withdraw" : "Close the room") : "Leave the room", leave),
      hosting &&
        seats.length > 2 &&
        button("Start the race", () => request("start", { room }, signal).catch(report), {
          look: ".primary",
          off: seated < 2,
        }),
    ),
  );
}

addStylesheet(import.meta.resolve("./waiting.css"));
