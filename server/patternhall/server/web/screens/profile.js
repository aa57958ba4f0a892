// Your page: ratings and past games, and the sections that other files add.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { OpenSection } from "../registry/sections.js" */
import { outcome } from "../game/verdict.js";
import { allGames, isKnown, roomName } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { addSection, openSections } from "../registry/sections.js";
import { button, card, gameRow } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, localTime, signed } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { connection, request } from "../wire/connection.js";
import { keepFresh, keepPagesFresh } from "../wire/fresh.js";

const PAGE_SIZE = 10;

/** @param {AbortSignal} signal @returns {Screen} */
function openProfile(signal) {
  const profile = keepFresh(() => request("profile", {}, signal), signal);
  const drawSections = openSections("profile", signal, profile);
  return {
    title: () => "Your page",
    draw: () =>
      h(
        "div.narrow",
        h("h1", connection.player ? nameTag(connection.player) : "Your page"),
        drawSections(),
      ),
  };
}

/** @type {OpenSection} */
function openHistory(signal) {
  const { pages, older } = keepPagesFresh(
    (before) => request("history", { before, limit: PAGE_SIZE }, signal),
    signal,
  );

  /** @param {P.HistoryPage[]} loaded */
  function drawGames(loaded) {
    const games = loaded.flatMap((page) => page.games).filter(isKnown);
    return [
      games.length
        ? h("ul.rows", games.map(drawPastGame))
        : h("p.empty", "Your finished games will be here."),
      loaded.at(-1)?.next &&
        h("div.buttons", button("Show older games", older, { look: ".small" })),
    ];
  }

  return () => card("History", pages.draw(drawGames));
}

/** @param {P.ProfilePage} page */
function drawRatings(page) {
  return h(
    "dl.stats",
    allGames().map(({ id, name }) => {
      const rated = page.ratings.find((rating) => rating.game === id && rating.games > 0);
      return h(
        "div",
        h("dt", name),
        h(
          "dd",
          rated?.rating ?? "–",
          h("small", rated ? count(rated.games, "rated game") : "Not rated yet"),
          rated?.provisional && h("small", "Provisional until five opponents and three days"),
        ),
      );
    }),
    allGames().map((game) => game.drawStats?.(page)),
  );
}

/** @param {P.PastGame} game */
function drawPastGame(game) {
  const rivals = game.seats.filter((_, seat) => seat !== game.seat);
  const facts = [
    roomName(game),
    localTime(game.finished_at),
    game.assisted && "assisted",
    game.unranked && "unranked",
    game.unrated && `not rated (${game.unrated.replace("_", " ")})`,
  ];
  return gameRow(
    { key: game.room, game: game.game, href: to("room", game.room) },
    [
      h(
        "span.summary",
        h("strong", outcome(game)),
        rivals.length > 0 && h("span", "against ", drawRivals(rivals)),
      ),
      h("small", facts.filter(Boolean).join(" · ")),
    ],
    game.rating_change !== null &&
      h("strong", signed(game.rating_change), h("span.unseen", " rating")),
  );
}

/** @param {(P.Seat | null)[]} rivals */
function drawRivals(rivals) {
  if (rivals.length > 2) return `${rivals.length} others`;
  return rivals.map((rival, at) => [at > 0 && " and ", nameTag(rival)]);
}

addScreen("me", openProfile);
addSection("profile", 10, (_signal, profile) => () => profile.draw(drawRatings));
addSection("profile", 30, openHistory);
