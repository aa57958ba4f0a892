// Why a tournament waits, in plain words.

/** @import { Child } from "../ui/dom.js" */
/** @import { Shown } from "./follow.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { fewListed, stopwatch, wait } from "../ui/format.js";
import { nameInText } from "../ui/names.js";
import { seatOf } from "./words.js";

/** @param {number} ms */
export const timer = (ms) =>
  h("span", { role: "timer" }, ms < 3_600_000 ? stopwatch(ms + 999) : wait(ms));

/** A headline and what follows from it, or null. @param {Shown} shown @returns {[string, Child] | null} */
export function holdWords({ about, awaited, pairings, rows, next_ms }) {
  if (about.status === "over") return null;
  if (about.held === "outage")
    return [
      "Paused, because most entrants lost their connection.",
      [
        next_ms === null
          ? "It goes on by itself when they are back. "
          : ["Most are back, and it goes on in ", timer(next_ms), ". "],
        "Games that were spoilt are played again.",
      ],
    ];
  if (about.paused)
    return ["The organiser has paused it.", "No new game begins until they resume."];
  if (about.held === "limit")
    return [
      "The next games must wait a little.",
      "Very many games have come from one network. It goes on by itself.",
    ];
  if (about.held !== "entrants" || !awaited.length) return null;
  const names = fewListed(awaited.map((id) => nameInText(seatOf(rows.get(id)))));
  const who = `Waiting for ${names}, who ${awaited.length > 1 ? "are" : "is"} away or in another game.`;
  if (!next_ms) return [who, "It goes on when enough entrants are free to play."];
  const pairing = about.format === "swiss" && pairings.every(({ points }) => points);
  return pairing
    ? [
        who,
        ["The round begins in ", timer(next_ms), ". Whoever is not back misses only this round."],
      ]
    : [who, ["The game begins in ", timer(next_ms), " at the latest."]];
}

/** @param {Shown} shown */
export function drawHold(shown) {
  const words = holdWords(shown);
  const goOn = () => shown.send("pause_tournament", { paused: false });
  return (
    words &&
    h(
      "section.card.hold",
      { "aria-label": "Why it waits" },
      h("p", h("strong", { role: "status" }, words[0]), " ", words[1]),
      shown.organising && shown.about.held === "outage" && button("Go on without them", goOn),
    )
  );
}
