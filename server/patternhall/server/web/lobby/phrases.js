// What passes between the players of a room: fixed phrases, and the way to each other's page.

/** @import * as P from "../protocol.js" */
import { to } from "../registry/routes.js";
import { button, toggle } from "../ui/controls.js";
import { ask, dismissDialogs } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { seatName, who } from "../ui/names.js";
import { notify, report, retract } from "../ui/notices.js";
import { gameSetting } from "../ui/preferences.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { listen, request } from "../wire/connection.js";
import { roomOf } from "../wire/rooms.js";

/** @type {Map<P.Say["phrase"], string>} */
const PHRASES = new Map([
  ["hello", "Hello"],
  ["good_luck", "Good luck"],
  ["well_played", "Well played"],
  ["oops", "Oops"],
  ["thanks", "Thanks"],
  ["good_game", "Good game"],
]);
const MOST_RIVALS = 4;

const shown = gameSetting("phrases", true);
/**
 * The latest phrase. Only the latest shows: a pile of them would cover a phone's scores and clock.
 */
let latest = "";

export const drawMuteToggle = () =>
  toggle("Mute other players’ phrases", !shown.isOn(), (muted) => shown.set(!muted));

/** @param {string} room */
function choosePhrase(room) {
  const buttons = [...PHRASES].map(([phrase, words]) =>
    button(words, () => {
      dismissDialogs();
      request("say", { room, phrase }).catch(report);
    }),
  );
  return ask("Say", [h("div.phrases", buttons), drawMuteToggle()]);
}

/**
 * Draws the buttons for phrases and for rivals' pages, among a room's tools.
 * @param {P.Update} update
 */
export function drawCourtesies({ room, seat, seats, status }) {
  const rivals = seats.flatMap((it, at) => (it && !it.level && at !== seat ? [it] : []));
  const look = ".small";
  return [
    seat !== null && rivals.length > 0 && button("Say…", () => choosePhrase(room), { look }),
    status === "over" &&
      rivals.slice(0, MOST_RIVALS).map((rival) =>
        button(`Challenge \u2068${seatName(rival)}\u2069`, to("player", rival.id), {
          look: ".small.rival",
          icon: "person",
        }),
      ),
  ];
}

listen("said", ({ room, seat, phrase }) => {
  const update = roomOf(room)?.update;
  const words = PHRASES.get(/** @type {P.Say["phrase"]} */ (phrase));
  if (!update || !words || !(shown.isOn() || seat === update.seat)) return;
  retract(latest);
  latest = `${who(update, seat)}: ${words}`;
  notify(latest);
});

addStylesheet(import.meta.resolve("./phrases.css"));
