// The rematch of a finished game. Its room is watched, because only that knows if the offer stands.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
import { dismiss, newsOf } from "../agenda/news.js";
import { mayStartClock } from "../agenda/second-clock.js";
import { isTimed } from "../registry/catalogue.js";
import { go, to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { report } from "../ui/notices.js";
import { request } from "../wire/connection.js";
import { peek, roomOf } from "../wire/rooms.js";

/** @param {P.Update} offer */
const isWithdrawn = ({ status, view }) => status === "over" && !view;

/** @param {Room} room @param {AbortSignal} signal */
export function openRematch(room, signal) {
  let code = "";
  let following = new AbortController();
  signal.addEventListener("abort", () => following.abort());
  const offer = () => roomOf(code)?.update;

  /** A withdrawn offer leads to the one that was made after it. */
  function followNewest() {
    const now = offer();
    const newest = code ? now && isWithdrawn(now) && now.rematch : room.update.rematch;
    if (!newest) return;
    following.abort();
    following = new AbortController();
    code = newest;
    peek(code, followNewest, following.signal);
    following.signal.addEventListener("abort", () => newsOf(newest).forEach(dismiss));
  }
  room.watch(followNewest, signal);
  followNewest();

  function opponentIsGone() {
    const { seats, seat } = room.update;
    return seat !== null && seats.length === 2 && seats[1 - seat]?.deleted;
  }

  async function ask() {
    const withPlayer = room.update.seats.filter((seat) => !seat?.level).length > 1;
    if (isTimed(room.update) && !(await mayStartClock(withPlayer ? "player" : "alone"))) return;
    await request("rematch", { room: room.update.room }, signal).then(
      (next) => go(to("room", next.room)),
      report,
    );
  }

  return {
    note() {
      const now = offer();
      if (opponentIsGone()) return "Your opponent’s player has been deleted.";
      if (!now) return "";
      if (isWithdrawn(now)) return "The rematch was withdrawn.";
      if (now.status === "waiting")
        return now.seat === null ? "A rematch is on offer." : "You are waiting for a rematch.";
      return now.status === "playing" ? "The rematch has begun." : "The rematch is over.";
    },
    drawButton(look = ".primary") {
      const now = offer();
      const seated = room.update.seat !== null && !opponentIsGone();
      if (!now || isWithdrawn(now))
        return seated && button("Rematch", ask, { look, icon: "again" });
      if (now.status === "over") return button("See the rematch", to("watch", code), { look });
      if (now.seat !== null) return button("Go to the rematch", to("room", code), { look });
      return seated && now.status === "waiting"
        ? button("Join the rematch", ask, { look, icon: "again" })
        : button("Watch the rematch", to("watch", code), { look });
    },
  };
}
