// The moderators' tab for the whole server: the pinned announcement, new guests, rooms and tournaments.

import { button, card } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { localTime } from "../ui/format.js";
import { bulletin } from "../wire/bulletin.js";
import { request } from "../wire/connection.js";
import { TIMES, carryOut, field, form, minutesOf, select } from "./forms.js";

const PAUSES = [
  ["15", "15 minutes"],
  ["60", "1 hour"],
  ["360", "6 hours"],
  ["1440", "1 day"],
];

export const openServer = () => () => [drawPin(), drawGuests(), drawRooms(), drawTournaments()];

function drawPin() {
  const { pinned } = bulletin;
  return card(
    "Announcement",
    pinned !== null && h("p", "Pinned now: ", h("bdi", pinned)),
    form(
      "Pin",
      ({ text, time }) => carryOut(request("pin", { text, minutes: minutesOf(time) }), "Pinned."),
      field("Text for every page", "text", { required: true }),
      select("For", "time", TIMES),
      h("button.button", "Pin"),
      pinned !== null && button("Unpin", () => carryOut(request("pin", {}), "Unpinned.")),
    ),
  );
}

function drawGuests() {
  const until = bulletin.guests_paused_until;
  /** @param {number} minutes @param {string} done */
  const pause = (minutes, done) => carryOut(request("pause_guests", { minutes }), done);
  return card(
    "New guests",
    h("p", until ? `Paused until ${localTime(until)}.` : "Anyone may come."),
    h("p.aside", "A pause keeps out only those who have never been here."),
    form(
      "Pause",
      ({ time }) => pause(Number(time), "New guests are paused."),
      select("For", "time", PAUSES),
      h("button.button", "Pause"),
      until && button("Admit again", () => pause(0, "New guests may come.")),
    ),
  );
}

/** @param {string} typed a code, or a link that ends in one */
const codeIn = (typed) => typed.split("/").at(-1) ?? "";

function drawRooms() {
  /** @param {Record<string, string>} values */
  async function close({ typed }) {
    const room = codeIn(typed);
    if (await ask(`Close room ${room}?`, "Nobody wins, and no rating changes.", "Close the room"))
      await carryOut(request("close_room", { room }), "The room is closed.");
  }
  return card(
    "Close a room",
    form(
      "Close a room",
      close,
      field("Its code or link", "typed", { required: true }),
      h("button.button.danger", "Close"),
    ),
  );
}

function drawTournaments() {
  /** @param {Record<string, string>} values */
  async function takeDown({ typed }) {
    const tournament = codeIn(typed);
    const text = "It ends, leaves the list and loses its title.";
    if (await ask(`Take down tournament ${tournament}?`, text, "Take it down"))
      await carryOut(request("take_down_tournament", { tournament }), "It is taken down.");
  }
  return card(
    "Take down a tournament",
    form(
      "Take down a tournament",
      takeDown,
      field("Its code or link", "typed", { required: true }),
      h("button.button.danger", "Take down"),
    ),
  );
}
