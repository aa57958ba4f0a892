// `#/tournaments`: the listed tournaments that are over.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { isKnown } from "../registry/catalogue.js";
import { addScreen } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { request } from "../wire/connection.js";
import { keepPagesFresh } from "../wire/fresh.js";
import { drawTournaments } from "./list.js";

/** @param {AbortSignal} signal @returns {Screen} */
function openPast(signal) {
  const { pages, older } = keepPagesFresh(
    (before) => request("past_tournaments", { before }, signal),
    signal,
  );

  /** @param {P.PastTournamentList[]} loaded */
  function drawPages(loaded) {
    const all = loaded.flatMap((page) => page.tournaments).filter(isKnown);
    return [
      all.length ? drawTournaments(all) : h("p.empty", "No listed tournament has been played."),
      loaded.at(-1)?.next &&
        h("div.buttons", button("Show older tournaments", older, { look: ".small" })),
    ];
  }

  const title = "Past tournaments";
  return {
    title: () => title,
    draw: () => h("div.narrow", h("h1", title), h("div.card", pages.draw(drawPages))),
  };
}

addScreen("tournaments", openPast);
