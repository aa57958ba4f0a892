// The tournaments that you have organised or entered, on your page.

/** @import * as P from "../protocol.js" */
/** @import { OpenSection } from "../registry/sections.js" */
import { isKnown } from "../registry/catalogue.js";
import { addSection } from "../registry/sections.js";
import { button, card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { ordinal } from "../ui/format.js";
import { connection, request } from "../wire/connection.js";
import { keepPagesFresh } from "../wire/fresh.js";
import { drawTournament } from "./list.js";

const PAGE_SIZE = 5;

/** @type {OpenSection} */
function openHistory(signal) {
  const { pages, older } = keepPagesFresh(
    (before) => request("tournament_history", { before, limit: PAGE_SIZE }, signal),
    signal,
  );

  /** @param {P.TournamentHistoryPage[]} loaded */
  function drawEntries(loaded) {
    const entries = loaded.flatMap((page) => page.entries).filter(({ about }) => isKnown(about));
    return [
      h("ul.rows", entries.map(drawEntry)),
      loaded.at(-1)?.next &&
        h("div.buttons", button("Show older tournaments", older, { look: ".small" })),
    ];
  }

  return () =>
    (pages.problem || !!pages.reply?.[0].entries.length) &&
    card("Tournaments", pages.draw(drawEntries));
}

/** @param {P.OwnTournament} entry */
function drawEntry({ about, rank, entered }) {
  const role =
    about.organiser.id === connection.player?.id ? "Organiser" : entered ? "Entered" : "Left";
  return drawTournament(about, rank ? ordinal(rank) : role);
}

addSection("profile", 25, openHistory);
