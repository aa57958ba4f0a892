// A duel's options: in the form for a room, and in words.

/** @import * as P from "../protocol.js" */
/** @import { OptionsForm } from "../registry/catalogue.js" */
import { choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";

const TURN_SECONDS = 60;
/** @type {[boolean, string][]} */
const PACES = [
  [true, "Live"],
  [false, "At your own pace"],
];
/** @type {[number, string][]} */
const CLOCKS = [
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
export function openDuelOptions(live = false) {
  let center = "deck";
  let seconds = TURN_SECONDS;

  // A listed game is always live: a stranger must not be able to stall it for ever (K14).
  return {
    options: (listed) => ({ center, turn_seconds: live || listed ? seconds : undefined }),
    draw: (listed) => [
      choice("Centre tile", CENTERS, center, (chosen) => (center = chosen)),
      !listed && choice("Pace", PACES, live, (chosen) => (live = chosen)),
      live || listed
        ? choice("Time for a turn", CLOCKS, seconds, (chosen) => (seconds = chosen))
        : h("p.aside.under", "There is no clock. Move when it suits you, even days apart."),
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
