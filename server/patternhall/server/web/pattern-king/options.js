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
const CLOCKS = [20, 60, 180, 600];
const BOTS_CLOCKS = [1, 3];
const SHORTEST_FOR_PEOPLE = 10;
/** @type {[string, string][]} */
const CENTERS = [
  ["deck", "From the deck"],
  ["wild", "Wild"],
];

/** @param {P.Listing["options"]} [given] @returns {OptionsForm} */
export function openDuelOptions(live = false, given = {}) {
  const first = Number(given.turn_seconds ?? TURN_SECONDS);
  let center = String(given.center ?? "deck");
  let seconds = first;

  /** @param {boolean} [bots] only they play @returns {[number, string][]} */
  const clocks = (bots) =>
    [...new Set([...BOTS_CLOCKS, ...CLOCKS, first])]
      .filter((it) => bots || it >= SHORTEST_FOR_PEOPLE)
      .sort((one, other) => one - other)
      .map((it) => [it, it % 60 ? `${it} s` : `${it / 60} min`]);
  /** @param {boolean} [bots] */
  const clock = (bots) => (bots || seconds >= SHORTEST_FOR_PEOPLE ? seconds : TURN_SECONDS);

  // A listed game is always live: a stranger must not be able to stall it for ever (K14).
  return {
    options: (listed, bots) => ({ center, turn_seconds: live || listed ? clock(bots) : undefined }),
    draw: (listed, bots) => [
      choice("Centre tile", CENTERS, center, (chosen) => (center = chosen)),
      !listed && choice("Pace", PACES, live, (chosen) => (live = chosen)),
      live || listed
        ? choice("Time for a turn", clocks(bots), clock(bots), (chosen) => (seconds = chosen))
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
