// How to play, a page for each game.

/** @import { Screen } from "../routes.js" */
import { drawArrowsHelp } from "../arrows/help.js";
import { ARROWS, GAMES, KING } from "../catalogue.js";
import { drawKingHelp } from "../king/help.js";
import { to } from "../routes.js";
import { button, tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {AbortSignal} _signal @param {string} [game] @returns {Screen} */
export function openHelp(_signal, game) {
  const king = game === KING;
  const pages = [ARROWS, KING].map((each) => ({
    label: GAMES[each],
    href: to("help", each),
    current: (each === KING) === king,
  }));
  return {
    title: () => "How to play",
    draw: () =>
      h(
        "article.narrow.manual",
        h("h1", "How to play"),
        tabs("Games", pages),
        king ? drawKingHelp() : drawArrowsHelp(),
        h(
          "div.buttons",
          king
            ? button("Try a duel against the easy AI", to("play", "duel", "easy"), {
                look: ".primary",
              })
            : button("Try a practice board", to("play", "practice"), { look: ".primary" }),
        ),
      ),
  };
}
