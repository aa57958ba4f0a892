// A finished game's steps, as the chosen seat saw them or with everything shown.

/** @import * as P from "../protocol.js" */
import { MODES } from "../registry/catalogue.js";
import { toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { seatName, tagOf } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { request } from "../wire/connection.js";

/** @param {string} room @param {number} seat @param {AbortSignal} signal */
export async function loadSteps(room, seat, signal) {
  /** @type {P.ReplayStep[]} */
  const steps = [];
  for (let total = 1; steps.length < total;) {
    const page = await request("replay", { room, seat, start: steps.length }, signal);
    steps.push(...page.steps);
    total = page.steps.length ? page.total : 0;
  }
  return steps;
}

export class Viewpoint {
  /** Called when `steps` have changed. */
  changed = () => {};

  #ending;
  #signal;
  #asSeen;
  #everything;
  /** The seat that is chosen, whose steps may still be on their way. */
  #wanted;

  /**
   * @param {P.Update} ending
   * @param {{ seat: number, steps: P.ReplayStep[], everything: boolean }} first
   * @param {AbortSignal} signal
   */
  constructor(ending, { seat, steps, everything }, signal) {
    this.#ending = ending;
    this.#signal = signal;
    this.#asSeen = steps;
    this.#everything = everything;
    this.seat = this.#wanted = seat;
    this.steps = this.#shown();
  }

  #shown() {
    const { reveal } = MODES[this.#ending.mode];
    return this.#everything && reveal ? reveal(this.#asSeen, this.#ending) : this.#asSeen;
  }

  #refresh() {
    this.steps = this.#shown();
    this.changed();
  }

  /** @param {number} seat */
  async #sitAt(seat) {
    this.#wanted = seat;
    const steps = await loadSteps(this.#ending.room, seat, this.#signal).catch(report);
    if (this.#wanted !== seat) return;
    if (steps) [this.seat, this.#asSeen] = [seat, steps];
    this.#wanted = this.seat;
    this.#refresh();
  }

  draw() {
    const { seats, seat: own, mode } = this.#ending;
    return [
      seats.length > 1 &&
        h(
          "select",
          {
            "aria-label": "Seen from",
            value: `${this.#wanted}`,
            onchange: (event) => this.#sitAt(Number(event.target.value)),
          },
          seats.map((seat, at) =>
            h(
              "option",
              { value: `${at}` },
              at === own ? "Your seat" : `${seatName(seat)}’s seat ${tagOf(seat)}`.trimEnd(),
            ),
          ),
        ),
      MODES[mode].reveal &&
        toggle("Show everything", this.#everything, (on) => {
          this.#everything = on;
          this.#refresh();
        }),
    ];
  }
}
