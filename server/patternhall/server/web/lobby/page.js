// The whole lobby, with its filter and pages.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { gameChoices } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { drawListings, followLobby } from "./listings.js";

const PAGE_SIZE = 50;
/** @type {[P.Lobby["status"], string][]} */
const STATUSES = [
  [null, "All"],
  ["waiting", "Open"],
  ["playing", "Playing"],
];

/** @param {AbortSignal} signal @returns {Screen} */
function openLobby(signal) {
  /** @type {{ game: string | null, status: P.Lobby["status"], page: number }} */
  const filter = { game: null, status: null, page: 0 };
  const lobby = followLobby(() => filter, signal);

  /** @param {Partial<typeof filter>} changes */
  function change(changes) {
    Object.assign(filter, { page: 0 }, changes);
    return lobby.refresh();
  }

  return {
    title: () => "Lobby",
    draw: () =>
      h(
        "div.narrow",
        h("h1", "Lobby"),
        h(
          "div.filters",
          choice("Game", [[null, "All"], ...gameChoices()], filter.game, (game) =>
            change({ game }),
          ),
          choice("Rooms", STATUSES, filter.status, (status) => change({ status })),
        ),
        h(
          "div.card",
          lobby.page.draw(({ rooms, total }) => [
            drawListings(rooms, "No public room fits. Create one, and it shows here."),
            (total > PAGE_SIZE || filter.page > 0) &&
              h(
                "div.buttons",
                button("Previous", () => change({ page: filter.page - 1 }), {
                  off: filter.page === 0,
                }),
                button("Next", () => change({ page: filter.page + 1 }), {
                  off: (filter.page + 1) * PAGE_SIZE >= total,
                }),
              ),
          ]),
        ),
        h("div.buttons", button("Past tournaments", to("tournaments"), { icon: "trophy" })),
      ),
  };
}

addScreen("lobby", openLobby);
