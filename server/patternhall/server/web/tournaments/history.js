// The tournaments that you have organised or entered, on your page.

/** @import * as P from "../protocol.js" */
/** @import { OpenSection } from "../registry/sections.js" */
import { isKnown } from "../registry/catalogue.js";
import { addSection } from "../registry/sections.js";
import { button, card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { ordinal } from "../ui/format.js";
import { connection, request } from "../wire/connection.js";
import { drawTournament } from "./list.js";

const PAGE_SIZE = 5;

/** @type {OpenSection} */
function openHistory(signal) {
  const history = new Expected(request("tournament_history", { limit: PAGE_SIZE }, signal));

  /** @param {P.TournamentHistoryPage} page */
  const loadOlder = ({ entries, next }) =>
    history.expect(
      request("tournament_history", { before: next }, signal).then((older) => ({
        ...older,
        entries: [...entries, ...older.entries],
      })),
    );

  return () =>
    (history.problem || !!history.reply?.entries.length) &&
    card(
      "Tournaments",
      history.draw((page) => [
        h("ul.rows", page.entries.filter(({ about }) => isKnown(about)).map(drawEntry)),
        page.next &&
          h(
            "div.buttons",
            button("Show older tournaments", () => loadOlder(page), { look: ".small" }),
          ),
      ]),
    );
}

/** @param {P.OwnTournament} entry */
function drawEntry({ about, rank, entered }) {
  const role =
    about.organiser.id === connection.player?.id ? "Organiser" : entered ? "Entered" : "Left";
  return drawTournament(about, rank ? ordinal(rank) : role);
}

addSection("profile", 25, openHistory);
