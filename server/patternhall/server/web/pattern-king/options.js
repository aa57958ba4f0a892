// A duel's options: in the form for a room, and in words.

/** @import * as P from "../protocol.js" */
/** @import { OptionsForm } from "../registry/catalogue.js" */
import { choice } from "../ui/controls.js";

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
const CENTERS = [
  ["deck", "From the deck"],
  ["wild", "Wild"],
];

/** @returns {OptionsForm} */
export function openDuelOptions() {
  let center = "deck";
  let seconds = 0;
  /**
   * The length of a turn. A stranger must not be able to stall a game for ever (K14).
   * @param {boolean} listed
   */
  const turnSeconds = (listed) => seconds || (listed ? PUBLIC_TURN_SECONDS : 0);

  return {
    options: (listed) => ({ center, turn_seconds: turnSeconds(listed) || undefined }),
    draw: (listed) => [
      choice("Centre tile", CENTERS, center, (chosen) => (center = chosen)),
      choice(
        "Time for a turn",
        CLOCKS.slice(listed ? 1 : 0),
        turnSeconds(listed),
        (chosen) => (seconds = chosen),
      ),
    ],
  };
}

/** @param {P.Listing["options"]} options */
export function optionWords({ turn_seconds, center }) {
  return [
    turn_seconds ? `${turn_seconds} s a turn` : "",
    center === "wild" ? "wild centre" : "",
  ].filter(Boolean);
}
