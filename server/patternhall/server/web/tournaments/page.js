// A tournament's page: how things stand, your part in it, and the organiser's controls.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { Expected } from "../ui/expected.js" */
/** @import { News, Shown } from "./follow.js" */
import { GAMES, optionWords } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { button, card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";
import { share } from "../ui/share.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { request } from "../wire/connection.js";
import { keepFresh } from "../wire/fresh.js";
import { linkTo } from "../wire/site.js";
import { drawApplicants } from "./applicants.js";
import { drawCorrections } from "./corrections.js";
import { followTournament, tidyCode } from "./follow.js";
import { FORMATS, drawTournaments, stage } from "./list.js";
import { drawControls } from "./organiser.js";
import { drawOwnPart } from "./own-part.js";
import { openPairings } from "./pairings.js";
import { calendarLink, csvLink, drawDescription } from "./parts.js";
import { drawPodium, drawStandings } from "./standings.js";
import { drawHold } from "./waits.js";

/** @param {AbortSignal} signal @returns {Screen} */
function openTournament(signal, typed = "") {
  const tournament = tidyCode(typed);
  const pairings = openPairings(tournament, signal);
  /** Asked for once the tournament is over, to point to the next. @type {Expected<P.SeriesPage> | undefined} */
  let series;

  /** @param {News} news */
  function changed(news) {
    pairings.changed(news);
    if (news.about.status === "over")
      series ??= keepFresh(() => request("series", { tournament }, signal), signal);
  }

  /** @param {Shown} shown */
  function draw(shown) {
    const events = series?.reply?.listings ?? [];
    const next = events.find((it) => it.status !== "over" && it.tournament !== tournament);
    return h(
      `div.tournament.${shown.about.game}`,
      drawHeader(
        shown.about,
        shown.organising || shown.about.series !== tournament || events.length > 1,
      ),
      drawHold(shown),
      drawPodium(shown),
      drawOwnPart(shown),
      next && card("Next in the series", drawTournaments([next])),
      drawControls(shown),
      drawApplicants(shown),
      h("div.columns", drawStandings(shown), pairings.draw(shown)),
      drawCorrections(shown),
    );
  }

  const followed = followTournament(tournament, signal, changed);
  return { title: followed.title, draw: () => followed.draw(draw) };
}

/** @param {P.TournamentListing} about @param {boolean} inSeries */
function drawHeader(about, inSeries) {
  const { tournament, game, format, games, rated, admits } = about;
  const facts = [
    GAMES[game].name,
    FORMATS[format],
    games > 1 && `best of ${games}`,
    ...optionWords(about),
    rated ? "rated" : "unrated",
    admits === "both" ? "people and bots" : `${admits} only`,
    `code ${tournament}`,
  ];
  return h(
    "header",
    h(
      "div",
      h("p.eyebrow", { role: "status" }, stage(about)),
      h("h1", h("bdi", about.title)),
      h("p.aside", facts.filter(Boolean).join(" · "), " · by ", nameTag(about.organiser)),
      drawDescription(about),
    ),
    h(
      "div.buttons",
      button("Share", () => share(linkTo("tournament", tournament), "Link"), {
        look: ".small",
        icon: "share",
      }),
      calendarLink(about),
      inSeries &&
        button("The series", to("series", about.series || tournament), { look: ".small" }),
      about.round > 0 && csvLink("Standings as CSV", "tournaments", tournament),
    ),
  );
}

addStylesheet(import.meta.resolve("./page.css"));
addScreen("tournament", openTournament);
