// Each game's leaderboard.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { Child } from "../ui/dom.js" */
import { GAMES, allGames } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { button, choice, tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";
import { openMissing } from "../ui/problem.js";
import { connection, request } from "../wire/connection.js";
import { OTHERS_MS, keepFresh } from "../wire/fresh.js";

export const LISTED = 50;

/** @param {string} current a game, or the screen of a game's own ranking */
export function drawRankingTabs(current) {
  const leaderboards = allGames().map(({ id, name }) => ({
    label: name,
    href: to("rankings", id),
    current: id === current,
  }));
  const others = allGames()
    .flatMap((game) => game.rankings ?? [])
    .map(({ label, screen }) => ({ label, href: to(screen), current: screen === current }));
  return [h("h1", "Rankings"), tabs("Rankings", [...leaderboards, ...others])];
}

/** @typedef {{ rank: number, player: P.Player, cells: Child[] }} Row */

/**
 * @param {string[]} headings of the columns after the name
 * @param {Row[]} page
 * @param {string} none
 * @param {Row | null} ownRow it is drawn above a page that lacks it
 */
export function drawStandings(headings, page, none, ownRow) {
  const apart = page.some(({ player }) => player.id === ownRow?.player.id) ? null : ownRow;
  const rows = apart ? [apart, ...page] : page;
  return h(
    "div.card",
    !rows.length
      ? h("p.empty", none)
      : h(
          "table.standings",
          h(
            "thead",
            h(
              "tr",
              ["Rank", "Player", ...headings].map((heading) => h("th", { scope: "col" }, heading)),
            ),
          ),
          h(
            "tbody",
            rows.map(({ rank, player, cells }) => {
              const own = player.id === connection.player?.id;
              return h(
                "tr",
                { class: { own, apart: own && apart !== null } },
                h("td", rank),
                h(
                  "th",
                  { scope: "row" },
                  h("a", { href: to("player", player.id) }, nameTag(player)),
                  own && h("small", " You"),
                ),
                cells.map((cell) => h("td", cell)),
              );
            }),
          ),
        ),
  );
}

/**
 * The choice between a ranking's two lists. Either opens at its top.
 * @param {boolean} bots
 * @param {(filter: { bots: boolean, start: number }) => Promise<unknown>} load
 */
export function drawPeopleOrBots(bots, load) {
  return choice(
    "Players",
    [
      [false, "People"],
      [true, "Bots"],
    ],
    bots,
    (chosen) => load({ bots: chosen, start: 0 }),
  );
}

/**
 * Draws the buttons that turn a ranking's pages, if it has more than one.
 * @param {number} start
 * @param {number} total
 * @param {(start: number) => Promise<unknown>} load
 */
export function drawPager(start, total, load) {
  const turn = (/** @type {number} */ to) => () => load(to).then(() => scrollTo(0, 0));
  const end = Math.min(start + LISTED, total);
  return (
    (start > 0 || total > LISTED) &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      button("Previous", turn(start - LISTED), { off: start === 0 }),
      h("span", { role: "status" }, `${start + 1}–${end} of ${total}`),
      button("Next", turn(start + LISTED), { off: end >= total }),
    )
  );
}

/** @param {P.Standing} standing */
const drawRating = ({ rating, provisional }) => [
  rating,
  provisional && [h("span", { "aria-hidden": true }, "?"), h("span.unseen", " provisional")],
];

/** @param {AbortSignal} signal @param {string} [game] @returns {Screen} */
function openRankings(signal, game = allGames()[0].id) {
  if (!Object.hasOwn(GAMES, game)) return openMissing();
  const filter = { bots: false, start: 0 };
  const ask = () => request("leaderboard", { game, limit: LISTED, ...filter }, signal);
  const page = keepFresh(ask, signal, OTHERS_MS);

  /** @param {Partial<typeof filter>} changes */
  function load(changes) {
    Object.assign(filter, changes);
    return page.expect(ask());
  }

  /** @param {P.Standing} standing */
  const toRow = (standing) => ({ ...standing, cells: [standing.games, drawRating(standing)] });

  return {
    title: () => "Rankings",
    draw: () =>
      h(
        "div.narrow",
        drawRankingTabs(game),
        h(
          "div.filters",
          button("Quick match", to("queue", game), { look: ".primary", icon: "bolt" }),
          drawPeopleOrBots(filter.bots, load),
        ),
        page.draw(({ standings, own, total }) => [
          drawStandings(
            ["Games", "Rating"],
            standings.map(toRow),
            "Nobody is rated yet.",
            own && toRow(own),
          ),
          drawPager(filter.start, total, (start) => load({ start })),
        ]),
        h(
          "p.aside",
          "Ratings come from quick matches and rated tournaments. People and bots are rated apart. " +
            "A rating with ? is provisional: it is listed after the rest until it rests on five opponents and on games of three different days.",
        ),
      ),
  };
}

addScreen("rankings", openRankings);
