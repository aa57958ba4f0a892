// The standings, and the podium at the end.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Shown } from "./follow.js" */
import { card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capital, ordinal, signed, stopwatch } from "../ui/format.js";
import { drawRemove } from "./organiser.js";
import { entrantLink, entrantTag, halves } from "./words.js";

const MOST_ON_A_STEP = 3;

/** @type {["buchholz" | "sonneborn_berger" | "game_difference", string, string][]} */
const TIE_BREAKS = [
  ["buchholz", "BH", "Buchholz, the points of your opponents"],
  [
    "sonneborn_berger",
    "SB",
    "Sonneborn–Berger, the points of those you beat and half of those you drew with",
  ],
  ["game_difference", "+/−", "games won less games lost"],
];

/** @param {P.TournamentListing} about @param {P.TournamentStanding} row */
export function mainScore({ format, status }, { points, time_ms, finished }) {
  if (format !== "race") return halves(points);
  if (time_ms) return stopwatch(time_ms, true);
  return status === "over" ? "–" : finished ? "Finished" : "…";
}

/** A racer has no place until the times are known. @param {P.TournamentListing} about @param {P.TournamentStanding} row */
export const placeOf = ({ format }, { rank, unplaced, time_ms }) =>
  unplaced || (format === "race" && !time_ms) ? "–" : rank;

/** @param {Shown} shown */
export function drawStandings(shown) {
  const { about, standings, me, organising } = shown;
  const begun = about.round > 0;
  const removing = organising && about.status !== "over";
  const title = begun ? "Standings" : `Entrants: ${about.entrants} of ${about.capacity}`;
  if (!standings.length) return card(title, h("p.empty", "Nobody has entered."));
  const tieBreaks = TIE_BREAKS.filter(([name]) => begun && name in standings[0]);
  /** @param {Child} content */
  const heading = (content, look = "") => h(`th${look}`, { scope: "col" }, content);

  /** @param {P.TournamentStanding} row @param {number} index */
  const drawRow = (row, index) =>
    h(
      "tr",
      { key: row.player.id, class: { own: row.player.id === me, left: row.status !== "entered" } },
      h("td", !begun ? index + 1 : placeOf(about, row)),
      h(
        "th",
        { scope: "row" },
        entrantLink(row),
        row.status !== "entered" && h("small", capital(row.status)),
        shown.awaited.includes(row.player.id) && h("small", "Awaited"),
      ),
      begun && h("td.total", mainScore(about, row)),
      tieBreaks.map(([name]) =>
        h("td.tie-break", (name === "game_difference" ? signed : halves)(row[name] ?? 0)),
      ),
      removing && h("td.remove", drawRemove(shown, row)),
    );

  return card(
    title,
    h(
      "table.entrants",
      { class: { timed: about.format === "race", removing } },
      h(
        "thead",
        h(
          "tr",
          heading("#"),
          heading("Name"),
          begun &&
            heading(
              about.format === "race" ? "Time" : h("abbr", { title: "Points" }, "Pts"),
              ".total",
            ),
          tieBreaks.map(([, short, title]) => heading(h("abbr", { title }, short), ".tie-break")),
          removing && heading(h("span.unseen", "Remove"), ".remove"),
        ),
      ),
      h("tbody", standings.map(drawRow)),
    ),
    tieBreaks.length > 0 &&
      h(
        "p.aside",
        `Ties are broken by ${tieBreaks.map(([, short, long]) => `${short} (${long})`).join(", then ")}.`,
      ),
  );
}

/** @param {Shown} shown */
export function drawPodium({ about, standings }) {
  if (about.status !== "over") return null;
  const steps = [1, 2, 3].map((rank) =>
    standings.filter((row) => row.rank === rank && !row.unplaced && (row.points || row.time_ms)),
  );
  // With too many on the top step, nobody has won.
  if (!steps[0].length || steps[0].length > MOST_ON_A_STEP) return null;
  /** @param {P.TournamentStanding} row */
  const unit = ({ points }) => about.format !== "race" && (points > 1 ? " points" : " point");
  return h(
    "ol.podium",
    { "aria-label": "Podium" },
    steps.map(
      (rows, index) =>
        rows.length > 0 &&
        h(
          `li.place-${index + 1}`,
          rows.length > MOST_ON_A_STEP
            ? h("span", `${rows.length} entrants`)
            : rows.map(entrantTag),
          h(
            "div",
            h("strong", ordinal(index + 1)),
            h("span", mainScore(about, rows[0]), unit(rows[0])),
          ),
        ),
    ),
  );
}
