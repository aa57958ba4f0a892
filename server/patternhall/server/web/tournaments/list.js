// Tournaments in lists and in words, and the home page's section of them.

/** @import * as P from "../protocol.js" */
/** @import { OpenSection } from "../registry/sections.js" */
import { GAMES, isKnown } from "../registry/catalogue.js";
import { to } from "../registry/routes.js";
import { addPanel, addSection } from "../registry/sections.js";
import { button, card, gameRow } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { listen, request, unsubscribe, whileOnline } from "../wire/connection.js";
import { keepFresh, outdate } from "../wire/fresh.js";

export const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", race: "Race" };
/**
 * How many tournaments the home page shows. They stand above the games, which must stay in view on
 * a phone.
 */
const SHOWN = 2;

/** People plan by the weekday. @param {string} moment @param {Intl.DateTimeFormatOptions} [more] */
function dayOf(moment, more) {
  const date = new Date(moment);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    year,
    ...more,
  });
}

/** @param {P.TournamentListing} about */
export function stage(about) {
  const { status, format, round, rounds, entrants, starts_at, ending, finished_at } = about;
  if (status === "over") {
    const how = ending === "finished" ? "Finished" : round ? "Ended early" : "Called off";
    return finished_at ? `${how} ${dayOf(finished_at)}` : how;
  }
  if (about.paused || about.held === "outage") return "Paused";
  if (status !== "playing")
    return starts_at
      ? `Starts ${dayOf(starts_at, { hour: "numeric", minute: "2-digit" })}`
      : "Open for entries";
  if (rounds === 1 || !round) return "Under way";
  // A Swiss ends when all have met, unless more enter.
  const mayEndEarly = format === "swiss" && (rounds ?? 0) > entrants - 1 + (entrants % 2);
  return `Round ${round} of ${mayEndEarly ? "at most " : ""}${rounds}`;
}

/** @param {P.TournamentListing} about @param {string} [note] in place of the button */
export function drawTournament(about, note) {
  const { tournament, game, format, entrants, admits } = about;
  const facts = [stage(about), GAMES[game].name, FORMATS[format], count(entrants, "entrant")];
  if (admits !== "people") facts.push(admits === "bots" ? "bots only" : "people and bots");
  return gameRow(
    { key: tournament, game, href: to("tournament", tournament) },
    [h("strong.seated", h("bdi", about.title)), h("small", facts.join(" · "))],
    note ? h("strong", note) : h("span.button.small", "Open"),
  );
}

/** @param {P.TournamentListing[]} tournaments */
export const drawTournaments = (tournaments) =>
  h(
    "ul.rows",
    tournaments.map((about) => drawTournament(about)),
  );

/** @type {Expected<Pick<P.TournamentList, "tournaments">>} */
let listed = new Expected();
/** @type {Expected<P.TournamentHistoryPage>} */
let history = new Expected();

/** @param {AbortSignal} signal */
function followTournaments(signal) {
  listed = new Expected();
  history = keepFresh(() => request("tournament_history", {}, signal), signal);

  /** One of your own that leaves the list has probably ended. @param {P.TournamentsChanged} now */
  function listChanged(now) {
    const gone = new Set(listed.reply?.tournaments.map(({ tournament }) => tournament));
    for (const { tournament } of now.tournaments) gone.delete(tournament);
    listed.reply = now;
    if (history.reply?.entries.some(({ about }) => gone.has(about.tournament))) outdate();
  }

  whileOnline(() => listed.expect(request("tournaments", { follow: true }, signal)), signal);
  listen("tournaments", listChanged, signal);
  signal.addEventListener("abort", () => unsubscribe({ type: "unfollow_tournaments" }));
}

/** The tournaments that are coming or running. Your own come first, listed or not. */
function unfinished() {
  const own = (history.reply?.entries ?? []).map(({ about }) => about);
  const both = [...own, ...(listed.reply?.tournaments ?? [])];
  const byCode = new Map(both.map((about) => [about.tournament, about]));
  return [...byCode.values()].filter((about) => about.status !== "over" && isKnown(about));
}

/** @type {OpenSection} */
function openUnfinished(signal) {
  followTournaments(signal);
  let all = false;
  return () => {
    const tournaments = unfinished();
    const shown = all ? tournaments : tournaments.slice(0, SHOWN);
    const more = tournaments.length - shown.length;
    return (
      shown.length > 0 &&
      card(
        "Tournaments",
        drawTournaments(shown),
        more > 0 &&
          h(
            "div.buttons",
            button(`Show ${more} more`, () => (all = true), { look: ".small" }),
          ),
      )
    );
  };
}

addSection("home", 7, openUnfinished);
addPanel(50, "tournaments", () => ({ isEmpty: listed.reply !== null && !unfinished().length }));
