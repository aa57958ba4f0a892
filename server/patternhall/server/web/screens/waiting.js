// A room before its game starts: the link to share, and who has come.

/** @import * as P from "../protocol.js" */
import { gameIn, offerIn } from "../agenda/games.js";
import { mayStartClock, takeSeat } from "../agenda/second-clock.js";
import { agenda, leftOf } from "../agenda/store.js";
import { isAway } from "../game/frame.js";
import { isTimed, optionWords, roomName } from "../registry/catalogue.js";
import { redirect, to } from "../registry/routes.js";
import { drawBesideSeat } from "../registry/sections.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, wait } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { share } from "../ui/share.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request } from "../wire/connection.js";
import { linkTo } from "../wire/site.js";

/** @param {P.Update} update */
export function hasSeatForUs({ status, seat, seats, reserved }) {
  const ours = reserved?.includes(connection.player?.id ?? "") ?? true;
  return status === "waiting" && seat === null && seats.includes(null) && ours;
}

/** Says how long the room waits, and whether its maker must stay. @param {P.Update} update */
function termsWords(update) {
  const { room, creator } = update;
  const expiresMs = (offerIn(room) ?? gameIn(room))?.expires_ms ?? null;
  const lasts =
    expiresMs === null ? "" : `This invitation lasts another ${wait(leftOf(expiresMs))}. `;
  if (!update.seats.includes(null) && !agenda.games.some(({ busy }) => busy))
    return `${lasts}The game starts when everyone is here, and free of other games.`;
  if (creator !== connection.player?.id) return lasts;
  if (!isTimed(update)) return `${lasts}You need not wait here: the game starts without you.`;
  if (agenda.games.some(({ busy }) => busy))
    return `${lasts}It waits until your other game is over.`;
  const stay = "You can go to any page of this site: the game opens by itself.";
  return lasts ? lasts + stay : `${stay} If you close the site, the invitation lasts 10 minutes.`;
}

/** @param {P.Update} update @param {AbortSignal} signal */
export function drawWaiting(update, signal) {
  const { room, seats } = update;
  const link = linkTo("room", room);
  const hosting = update.creator === connection.player?.id;
  const seated = seats.filter(Boolean).length;
  const full = seated === seats.length;
  const { reserved, challenge } = update;
  const invited = offerIn(room)?.sent && offerIn(room)?.player;
  const offer = challenge ? `Challenge ${hosting ? "sent" : "offered"}` : "Rematch offered";
  const host = challenge ? "the challenger" : "the host";
  const awaited = full ? host : seats.length > 2 ? "racers" : "an opponent";
  const leave = () =>
    request(challenge && !hosting ? "decline" : "resign", { room }, signal).then(
      () => redirect(to()),
      report,
    );
  const start = async () =>
    (await mayStartClock("player")) && request("start", { room }, signal).catch(report);
  const facts = [
    roomName(update),
    !isTimed(update) && "at your own pace",
    ...optionWords(update),
    update.public ? "public" : "private",
  ];

  return h(
    "div.narrow.waiting",
    h("h1", reserved && !full ? offer : `Waiting for ${awaited}`),
    h("p.aside", facts.filter(Boolean).join(" · ")),
    h("p.aside", termsWords(update)),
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
          invited
            ? nameTag(invited)
            : count(seats.length - seated, reserved ? "reserved seat" : "open seat"),
        ),
    ),
    h(
      "div.buttons",
      update.seat === null && !hosting
        ? hasSeatForUs(update) &&
            button("Take a seat", () => takeSeat(room, isTimed(update)), {
              look: ".primary",
            })
        : button(hosting ? (challenge ? "Withdraw" : "Close the room") : "Leave the room", leave),
      hosting &&
        seats.length > 2 &&
        button("Start the race", start, {
          look: ".primary",
          off: seated < 2,
        }),
    ),
  );
}

addStylesheet(import.meta.resolve("./waiting.css"));
