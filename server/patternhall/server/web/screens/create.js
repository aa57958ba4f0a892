// The form for a room with its options.

/** @import { Screen } from "../routes.js" */
import { ARROWS, GAMES, KING, LEVELS, MODES } from "../catalogue.js";
import { redirect, to } from "../routes.js";
import { choice, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capital, range } from "../ui/format.js";
import { report } from "../ui/notices.js";
import { createRoom } from "../wire/tables.js";

const PUBLIC_TURN_SECONDS = 60;
/** @type {[number, string][]} */
const CLOCKS = [
  [0, "None"],
  [20, "20 s"],
  [60, "1 min"],
  [180, "3 min"],
  [600, "10 min"],
];
/** @type {[string, string][]} */
const AIS = LEVELS.map((level) => [`ai:${level}`, `${capital(level)} AI`]);

/** @param {AbortSignal} signal @param {string} [game] @returns {Screen} */
export function openCreate(signal, game) {
  const form = {
    mode: game === KING ? "duel" : "show",
    rival: "open",
    racers: 4,
    center: "deck",
    seconds: 0,
    listed: false,
  };
  let sending = false;
  // A stranger must not be able to stall a game for ever (K14).
  const turnSeconds = () => form.seconds || (form.listed ? PUBLIC_TURN_SECONDS : 0);

  async function submit() {
    if (sending) return;
    const { mode, rival, racers, center, listed } = form;
    const seats = ["me", ...Array(mode === "race" ? racers - 1 : 1).fill(rival)];
    const options = mode === "duel" ? { center, turn_seconds: turnSeconds() || undefined } : {};
    sending = true;
    await createRoom({ game: MODES[mode].game, mode, seats, options, public: listed }, signal).then(
      (room) => redirect(to("room", room)),
      report,
    );
    sending = false;
  }

  return {
    title: () => "Create a room",
    draw: () =>
      h(
        "div.narrow",
        h("h1", "Create a room"),
        h(
          "form.card.form",
          { onsubmit: submit },
          choice(
            "Game",
            Object.entries(GAMES),
            MODES[form.mode].game,
            (to) => (form.mode = to === KING ? "duel" : "show"),
          ),
          MODES[form.mode].game === ARROWS &&
            choice(
              "Mode",
              [
                ["show", MODES.show.name],
                ["race", MODES.race.name],
              ],
              form.mode,
              (mode) => (form.mode = mode),
            ),
          choice(
            "Against",
            [["open", "People"], ...AIS],
            form.rival,
            (rival) => (form.rival = rival),
          ),
          form.mode === "race" &&
            choice(
              "Seats",
              range(MODES.race.seats - 1).map((at) => [at + 2, `${at + 2}`]),
              form.racers,
              (n) => (form.racers = n),
            ),
          form.mode === "duel" && [
            choice(
              "Centre tile",
              [
                ["deck", "From the deck"],
                ["wild", "Wild"],
              ],
              form.center,
              (center) => (form.center = center),
            ),
            choice(
              "Time for a turn",
              CLOCKS.slice(form.listed ? 1 : 0),
              turnSeconds(),
              (seconds) => (form.seconds = seconds),
            ),
          ],
          toggle(
            "List it in the lobby, for anyone to join or watch",
            form.listed,
            (listed) => (form.listed = listed),
          ),
          h(
            "button.button.primary",
            { "aria-disabled": sending },
            form.rival === "open" ? "Create and get a link" : "Start",
          ),
        ),
      ),
  };
}
