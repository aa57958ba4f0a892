// `#/series/CODE`: the permanent page of a series, with its next event, its table and its past.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { isKnown } from "../registry/catalogue.js";
import { addScreen, to } from "../registry/routes.js";
import { button, card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { share } from "../ui/share.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request } from "../wire/connection.js";
import { OTHERS_MS, keepFresh } from "../wire/fresh.js";
import { linkTo } from "../wire/site.js";
import { drawOpened, reword, tidyCode } from "./follow.js";
import { drawTournaments } from "./list.js";
import { calendarLink, csvLink, drawDescription } from "./parts.js";
import { entrantLink, halves } from "./words.js";

/** @param {AbortSignal} signal @returns {Screen} */
function openSeries(signal, typed = "") {
  const ask = () =>
    request("series", { tournament: tidyCode(typed) }, signal).then(withNewest, reword);
  const page = keepFresh(ask, signal, OTHERS_MS);
  return {
    title: () => page.reply?.about.title ?? "Series",
    draw: () => drawOpened(page, drawSeries),
  };
}

/** A series goes by its next event, or else by its last. @param {P.SeriesPage} series */
function withNewest(series) {
  const { listings } = series;
  const about = listings.find(({ status }) => status !== "over") ?? listings[listings.length - 1];
  return { ...series, about };
}

/** @param {ReturnType<typeof withNewest>} series */
function drawSeries({ about, listings, standings }) {
  const code = about.series || about.tournament;
  const known = listings.filter(isKnown);
  const coming = known.filter(({ status }) => status !== "over");
  const past = known.filter(({ status }) => status === "over").toReversed();
  const organising = about.organiser.id === connection.player?.id;
  return h(
    `div.tournament.${about.game}`,
    h(
      "header",
      h(
        "div",
        h("p.eyebrow", `A series of ${count(listings.length, "event")}`),
        h("h1", h("bdi", about.title)),
        h("p.aside", "By ", nameTag(about.organiser), ". This page’s link stays the same."),
        drawDescription(about),
      ),
      h(
        "div.buttons",
        button("Share", () => share(linkTo("series", code), "Link"), {
          look: ".small",
          icon: "share",
        }),
        standings.length > 0 && csvLink("Table as CSV", "series", code),
      ),
    ),
    card(
      "Next",
      coming.length ? drawTournaments(coming) : h("p.empty", "No further event is planned."),
      (organising || calendarLink(about)) &&
        h(
          "div.buttons",
          calendarLink(about),
          organising &&
            button("Repeat", to("new-tournament", code), {
              look: coming.length ? ".small" : ".small.primary",
              icon: "again",
            }),
        ),
    ),
    h(
      "div.columns",
      card("Table", drawTable(standings)),
      past.length > 0 && card("Past events", drawTournaments(past)),
    ),
  );
}

/** @param {P.SeriesStanding[]} standings */
function drawTable(standings) {
  if (!standings.length) return h("p.empty", "The points of all its events will add up here.");
  const headings = [
    ["", "#"],
    ["", "Name"],
    [".events", "Events"],
    [".total", "Pts"],
  ].map(([look, text]) => h(`th${look}`, { scope: "col" }, text));
  const rows = standings.map(({ rank, player, points, events }) => {
    const level = /^ai:(.+)/.exec(player.id)?.[1];
    return h(
      "tr",
      { key: player.id, class: { own: player.id === connection.player?.id } },
      h("td", rank),
      h("th", { scope: "row" }, entrantLink({ player, level })),
      h("td.events", events),
      h("td.total", halves(points)),
    );
  });
  return h("table.entrants", h("thead", h("tr", headings)), h("tbody", rows));
}

addStylesheet(import.meta.resolve("./page.css"));
addScreen("series", openSeries);
