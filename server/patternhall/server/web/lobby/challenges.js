// Challenges to you, as a banner on every screen, and word of how your own came out.

/** @import * as P from "../protocol.js" */
import { GAMES, isKnown, optionWords } from "../registry/catalogue.js";
import { go, here, to } from "../registry/routes.js";
import { addToShell } from "../registry/sections.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";
import { notify, report } from "../ui/notices.js";
import { play } from "../ui/sound.js";
import { listen, request } from "../wire/connection.js";
import { isOnTheClock } from "../wire/rooms.js";

/** @type {Record<string, string | undefined>} */
const ENDINGS = {
  declined: "The challenge was declined.",
  withdrawn: "The challenge was withdrawn.",
  expired: "The challenge has expired.",
};

/** The open challenges by room, the oldest first. @type {Map<string, P.Challenged>} */
const open = new Map();
/** The last that ended, for its room's screen. */
let last = { room: "", words: "" };

/** @param {string} room */
export const howChallengeEnded = (room) =>
  last.room === room ? last.words : "The challenge was declined or withdrawn, or has expired.";

/** @param {P.Challenged} challenge */
function challenged(challenge) {
  if (!isKnown(challenge)) return;
  if (!open.size) play("turn");
  open.set(challenge.room, challenge);
  setTimeout(() => open.delete(challenge.room) && redraw(), challenge.expires_ms);
}

/** @param {P.ChallengeEnded} ended */
function challengeEnded({ room, reason }) {
  const toUs = open.delete(room);
  const words = ENDINGS[reason];
  if (!words) return;
  last = { room, words };
  if (!toUs && reason !== "withdrawn" && here()[1] !== room) notify(words);
}

/** @param {string} room */
async function accept(room) {
  const warning = "The clock of your other game keeps running.";
  if (!isOnTheClock() || (await ask("Play two games at once?", warning, "Play both")))
    go(to("room", room));
}

/** Draws one challenge at a time, so that many cannot bury the page. */
function drawBanner() {
  const [first, ...rest] = [...open.values()].filter(({ room }) => room !== here()[1]);
  if (!first) return null;
  const { room, game, player } = first;
  const facts = [GAMES[game].name, ...optionWords(first), rest.length && `${rest.length} more`];
  return h(
    "div.banner.urgent.call",
    { key: room },
    h(
      "p",
      h("a", { href: to("player", player.id) }, h("strong", nameTag(player))),
      ` challenges you: ${facts.filter(Boolean).join(" · ")}`,
    ),
    button("Accept", () => accept(room), { look: ".small.primary" }),
    button("Decline", () => request("decline", { room }).catch(report), { look: ".small" }),
  );
}

listen("challenged", challenged);
listen("challenge_ended", challengeEnded);
listen("welcome", () => open.clear());
addToShell("banners", drawBanner);
