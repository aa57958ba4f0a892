// The games of a round: the newest, or an earlier one.

/** @import * as P from "../protocol.js" */
/** @import { Shown } from "./page.js" */
import { to } from "../registry/routes.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { request } from "../wire/connection.js";
import { entrantTag, halves } from "./words.js";

/** @param {string} tournament @param {AbortSignal} signal */
export function openPairings(tournament, signal) {
  /** The round that is shown. Null follows the newest. @type {number | null} */
  let chosen = null;
  /** @type {Expected<P.TournamentPage>} */
  let earlier = new Expected();

  /** @param {number} round @param {number} newest */
  function choose(round, newest) {
    chosen = round < newest ? round : null;
    earlier = new Expected(
      chosen ? request("tournament", { tournament, round }, signal) : undefined,
    );
  }

  /** @param {Shown} shown */
  return function drawPairings(shown) {
    const { round: newest, rounds } = shown.about;
    const round = chosen ?? newest;
    if (!shown.pairings.length) return null;
    /** @param {{ pairings: P.TournamentPairing[] }} page */
    const drawList = ({ pairings }) =>
      h(
        "ul.pairings",
        pairings.map((pairing) => drawPairing(shown, pairing)),
      );
    return h(
      "section.card",
      { "aria-label": "Games" },
      h(
        "div.round",
        h("h2", rounds === 1 ? "Games" : `Round ${round}`),
        newest > 1 && [
          iconButton("back", "Earlier round", () => choose(round - 1, newest), round === 1),
          iconButton("next", "Later round", () => choose(round + 1, newest), round === newest),
        ],
      ),
      chosen ? earlier.draw(drawList) : drawList(shown),
    );
  };
}

/** @param {Shown} shown @param {P.TournamentPairing} pairing */
function drawPairing({ about, rows, me = "" }, { players, rooms, live, scores, points, absent }) {
  const own = players.includes(me);
  const match = about.games > 1;
  const shownScores = match && !absent.length && rooms.length ? scores : points;
  const links = rooms.map((room, index) => {
    const label = room === live ? (own ? "Play" : "Watch") : match ? `Game ${index + 1}` : "View";
    const href = to(own ? "room" : "watch", room);
    return h("a.button.small", { key: room, href, class: { primary: room === live } }, label);
  });
  const sides = players.map((id, side) =>
    h(
      "p",
      { class: { won: points?.[side] === 1 } },
      entrantTag(rows.get(id)),
      absent.includes(id) && h("small", "forfeited"),
      players.length === 1 && h("small", about.format === "swiss" ? "bye" : "sits out"),
      shownScores && h("span.score", halves(shownScores[side])),
    ),
  );
  return h(
    "li",
    { key: players[0], class: { own, match } },
    h("div.sides", about.format === "race" ? h("p", count(players.length, "racer")) : sides),
    h("div.buttons", links),
  );
}
