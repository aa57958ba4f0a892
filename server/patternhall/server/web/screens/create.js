// The form for a room with its options.

/** @import { OptionsForm } from "../registry/catalogue.js" */
/** @import { Screen } from "../registry/routes.js" */
import { mayStartClock } from "../agenda/second-clock.js";
import { levelIn, levelPicker } from "../game/ladder.js";
import { drawOfferLine } from "../learning/offer.js";
import { GAMES, MODES, allGames, gameChoices, isTimed } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { choice, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { createRoom } from "../wire/rooms.js";

const SEATS = [2, 3, 4, 5, 6, 8, 16, 32, 64];

/** @param {AbortSignal} signal @param {string} [game] @returns {Screen} */
function openCreate(signal, game = "") {
  const form = { mode: "", rival: "open", level: 1, seats: 4, listed: false };
  /** @type {OptionsForm | undefined} */
  let optionsForm;
  let sending = false;

  /** @param {string} mode */
  function chooseMode(mode) {
    form.mode = mode;
    form.level = levelIn(mode);
    optionsForm = MODES[mode].openOptions?.();
  }
  chooseMode((GAMES[game] ?? allGames()[0]).matchMode);

  function drawModes() {
    const modes = Object.entries(GAMES[MODES[form.mode].game].modes);
    /** @type {[string, string][]} */
    const shared = modes.filter(([, { seats }]) => seats > 1).map(([id, { name }]) => [id, name]);
    return shared.length > 1 && choice("Mode", shared, form.mode, chooseMode);
  }

  async function submit() {
    if (sending) return;
    const { mode, level, listed } = form;
    const rival = form.rival === "ai" ? `ai:${level}` : "open";
    const seats = ["me", ...Array(Math.min(form.seats, MODES[mode].seats) - 1).fill(rival)];
    const options = optionsForm?.options(listed) ?? {};
    const room = { game: MODES[mode].game, mode, seats, options, public: listed };
    sending = true;
    // A room with open seats waits for as long as its maker is busy.
    if (rival === "open" || !isTimed(room) || (await mayStartClock("alone")))
      await createRoom(room, signal).then((code) => redirect(to("room", code)), report);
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
          choice("Game", gameChoices(), MODES[form.mode].game, (id) =>
            chooseMode(GAMES[id].matchMode),
          ),
          drawOfferLine(MODES[form.mode].game),
          drawModes(),
          choice(
            "Against",
            [
              ["open", "People"],
              ["ai", "The AI"],
            ],
            form.rival,
            (rival) => (form.rival = rival),
          ),
          form.rival === "ai" &&
            levelPicker("The AI’s level", form.level, (level) => (form.level = level)),
          MODES[form.mode].seats > 2 &&
            choice(
              "Seats",
              SEATS.filter((n) => n <= MODES[form.mode].seats).map((n) => [n, `${n}`]),
              form.seats,
              (n) => (form.seats = n),
            ),
          optionsForm?.draw(form.listed),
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

addScreen("create", openCreate);
