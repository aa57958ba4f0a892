// How to play, a page for each game.

/** @import { Screen } from "../registry/routes.js" */
import { GAMES, allGames } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { button, tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {AbortSignal} _signal @returns {Screen} */
function openHelp(_signal, id = "") {
  const game = GAMES[id] ?? allGames()[0];
  const pages = allGames().map((each) => ({
    label: each.name,
    href: to("help", each.id),
    current: each === game,
  }));
  return {
    title: () => "How to play",
    draw: () =>
      h(
        "article.narrow.manual",
        h("h1", "How to play"),
        tabs("Games", pages),
        game.lesson && drawLessonCard(game.id),
        game.drawHelp(),
        h("div.buttons", button(game.firstGame.label, game.firstGame.href, { look: ".primary" })),
      ),
  };
}

/** @param {string} game */
const drawLessonCard = (game) =>
  h(
    "div.setting",
    h("p", "Learn it on the board in about two minutes, with no clock."),
    button("Take the lesson", to("learn", game), { look: ".primary", icon: "bulb" }),
  );

addScreen("help", openHelp);
