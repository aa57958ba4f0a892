// Each game's leaderboard.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { Child } from "../ui/dom.js" */
import { GAMES, allGames } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { button, choice, tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { nameTag } from "../ui/names.js";
import { openMissing } from "../ui/problem.js";
import { connection, request } from "../wire/connection.js";

const LISTED = 50;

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

/**
 * @param {string[]} headings of the columns after the name
 * @param {{ rank: number, player: P.Player, cells: Child[] }[]} rows
 * @param {string} none
 */
export function drawStandings(headings, rows, none) {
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
                { class: { own } },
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

/** @param {P.Standing} standing */
const drawRating = ({ rating, provisional }) => [
  rating,
  provisional && [h("span", { "aria-hidden": true }, "?"), h("span.unseen", " provisional")],
];

/** @param {AbortSignal} signal @param {string} [game] @returns {Screen} */
function openRankings(signal, game = allGames()[0].id) {
  if (!Object.hasOwn(GAMES, game)) return openMissing();
  /** @type {Expected<P.LeaderboardPage>} */
  const page = new Expected();
  let bots = false;

  /** @param {boolean} ofBots */
  function load(ofBots) {
    bots = ofBots;
    return page.expect(request("leaderboard", { game, bots, limit: LISTED }, signal));
  }
  void load(false);

  return {
    title: () => "Rankings",
    draw: () =>
      h(
        "div.narrow",
        drawRankingTabs(game),
        h(
          "div.filters",
          button("Quick match", to("queue", game), { look: ".primary", icon: "bolt" }),
          choice(
            "Players",
            [
              [false, "People"],
              [true, "Bots"],
            ],
            bots,
            load,
          ),
        ),
        page.draw(({ standings }) =>
          drawStandings(
            ["Games", "Rating"],
            standings.map((row) => ({ ...row, cells: [row.games, drawRating(row)] })),
            "Nobody is rated yet.",
          ),
        ),
        h(
          "p.aside",
          "Ratings come from quick matches. People and bots are rated apart. " +
            "A rating with ? is provisional: it rests on fewer than five opponents, and is listed after the rest.",
        ),
      ),
  };
}

addScreen("rankings", openRankings);
