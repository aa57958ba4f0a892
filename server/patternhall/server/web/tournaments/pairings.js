// The games of a round: the newest, or an earlier one.

/** @import * as P from "../protocol.js" */
/** @import { News, Shown } from "./follow.js" */
import { to } from "../registry/routes.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { request } from "../wire/connection.js";
import { counted, drawCorrect } from "./corrections.js";
import { entrantTag, halves } from "./words.js";

/** @param {string} tournament @param {AbortSignal} signal */
export function openPairings(tournament, signal) {
  /** The round that is shown. Null follows the newest. @type {number | null} */
  let chosen = null;
  /** @type {Expected<P.TournamentPage>} */
  let earlier = new Expected();
  let corrected = "";
  const fetchEarlier = () =>
    chosen && earlier.expect(request("tournament", { tournament, round: chosen }, signal));

  /** @param {number} round @param {number} newest */
  function choose(round, newest) {
    chosen = round < newest ? round : null;
    earlier = new Expected();
    fetchEarlier();
  }

  /** An earlier round changes only by a correction, or as a game is played again. @param {News} news */
  function changed({ about, corrections, pairings }) {
    const again = pairings.filter(({ round }) => round !== about.round);
    const now = JSON.stringify([corrections?.at(-1), again]);
    if (now !== corrected) fetchEarlier();
    corrected = now;
  }

  /** @param {Shown} shown */
  function draw(shown) {
    const { round: newest, rounds } = shown.about;
    const round = chosen ?? newest;
    if (!shown.pairings.length && newest < 2) return null;
    /** @param {{ pairings: P.TournamentPairing[] }} page */
    const drawList = ({ pairings }) =>
      h(
        "ul.pairings",
        pairings.map((pairing) => drawPairing(shown, pairing, round)),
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
  }

  return { changed, draw };
}

/** The games won in a match, and else the points. @param {P.TournamentListing} about @param {P.TournamentPairing} pairing */
export const scoresOf = ({ games }, { absent, rooms, scores, points }) =>
  games > 1 && !absent.length && rooms.length ? scores : points;

/** Why someone has no opponent. @param {P.TournamentListing} about @param {P.TournamentPairing} pairing */
export const aloneWords = ({ format }, { absent }) =>
  absent.length ? "missed the round" : format === "swiss" ? "bye" : "sits out";

/** @param {Shown} shown @param {P.TournamentPairing} pairing @param {number} round of the list */
function drawPairing(shown, pairing, round) {
  const { about, rows, me = "" } = shown;
  const { players, live, points, absent } = pairing;
  const own = players.includes(me);
  const match = about.games > 1;
  const scores = scoresOf(about, pairing);
  const links = counted(pairing).map((room, index) => {
    const label = room === live ? (own ? "Play" : "Watch") : match ? `Game ${index + 1}` : "View";
    const href = to(own ? "room" : "watch", room);
    return h("a.button.small", { key: room, href, class: { primary: room === live } }, label);
  });
  const sides = players.map((id, side) =>
    h(
      "p",
      { class: { won: points?.[side] === 1 } },
      entrantTag(rows.get(id)),
      players.length === 1
        ? h("small", aloneWords(about, pairing))
        : absent.includes(id) && h("small", "forfeited"),
      scores && h("span.score", halves(scores[side])),
    ),
  );
  const corrected = shown.corrections.some(
    ({ kind, room }) => kind === "result" && counted(pairing).includes(room ?? ""),
  );
  const notes = [
    pairing.round !== round && `from round ${pairing.round}`,
    pairing.void?.length && `${points ? "" : live ? "being " : "to be "}played again`,
    corrected && "corrected",
  ].filter(Boolean);
  return h(
    "li",
    { key: `${pairing.round} ${players[0]}`, class: { own, match, correcting: shown.correcting } },
    h(
      "div.sides",
      about.format === "race" ? h("p", count(players.length, "racer")) : sides,
      notes.length > 0 && h("small.note", notes.join(", ")),
    ),
    h("div.buttons", links, drawCorrect(shown, pairing)),
  );
}
