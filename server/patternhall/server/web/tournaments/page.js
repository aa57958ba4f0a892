// A tournament's page: how things stand, your part in it, and the organiser's controls.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { GAMES, isKnown, optionWords } from "../registry/catalogue.js";
import { addScreen } from "../registry/routes.js";
import { busy, button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { nameTag } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { drawProblem } from "../ui/problem.js";
import { share } from "../ui/share.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, listen, request, unsubscribe, whileOnline } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";
import { linkTo, siteUrl } from "../wire/site.js";
import { FORMATS, stage } from "./list.js";
import { drawControls } from "./organiser.js";
import { drawOwnPart } from "./own-part.js";
import { openPairings } from "./pairings.js";
import { drawPodium, drawStandings } from "./standings.js";

/**
 * What the parts of the page draw from. `send` makes a request about this tournament.
 * @typedef {Omit<P.TournamentChanged, "type">} News
 * @typedef {"enter" | "withdraw" | "start_tournament" | "pause_tournament" | "remove_entrant" | "end_tournament"} Change
 * @typedef {News & {
 *   me: string | undefined,
 *   organising: boolean,
 *   rows: Map<string, P.TournamentStanding>,
 *   send(type: Change, fields?: object): Promise<unknown>,
 * }} Shown
 */

/** @param {AbortSignal} signal @returns {Screen} */
function openTournament(signal, typed = "") {
  const tournament = typed.replace(/[\s-]/g, "").toUpperCase();
  /** @type {Expected<News>} */
  const page = new Expected();
  const drawPairings = openPairings(tournament, signal);
  let heardAt = 0;

  /** @param {News} news */
  function heard(news) {
    heardAt = performance.now();
    return news;
  }
  const refresh = () =>
    page.expect(request("tournament", { tournament, follow: true }, signal).then(heard, reword));

  /** @type {Shown["send"]} */
  const send = (type, fields) =>
    request(type, { tournament, ...fields }, signal).then(refresh, report);

  whileOnline(refresh, signal);
  listen(
    "tournament",
    (news) => news.about.tournament === tournament && (page.reply = heard(news)),
    signal,
  );
  const ticker = setInterval(() => page.reply?.next_ms && redraw(), 1000);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    unsubscribe({ type: "unfollow_tournaments", tournament });
  });

  function draw() {
    const news = page.reply;
    if (!news)
      return page.problem
        ? drawProblem("This tournament cannot be opened", page.problem)
        : busy("Opening the tournament…");
    if (!isKnown(news.about))
      return drawProblem("Another game", "This page cannot draw the game that is played here.");
    const me = connection.player?.id;
    /** @type {Shown} */
    const shown = {
      ...news,
      next_ms: news.next_ms && Math.max(0, news.next_ms - (performance.now() - heardAt)),
      me,
      organising: news.about.organiser.id === me,
      rows: new Map(news.standings.map((row) => [row.player.id, row])),
      send,
    };
    return h(
      `div.tournament.${news.about.game}`,
      drawHeader(news.about),
      drawPodium(shown),
      drawOwnPart(shown),
      drawControls(shown),
      h("div.columns", drawStandings(shown), drawPairings(shown)),
    );
  }

  return { title: () => page.reply?.about.title ?? "Tournament", draw };
}

/** @param {unknown} error @returns {never} */
function reword(error) {
  if (error instanceof Refusal && error.code === "no_room")
    error.message = "There is no such tournament. Check the link, or ask for a new one.";
  throw error;
}

/** @param {P.TournamentListing} about */
function drawHeader(about) {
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
  const csv = {
    href: siteUrl(`tournaments/${tournament}.csv`),
    download: `standings-${tournament}.csv`,
  };
  return h(
    "header",
    h(
      "div",
      h("p.eyebrow", { role: "status" }, stage(about)),
      h("h1", h("bdi", about.title)),
      h("p.aside", facts.filter(Boolean).join(" · "), " · by ", nameTag(about.organiser)),
    ),
    h(
      "div.buttons",
      button("Share the link", () => share(linkTo("tournament", tournament), "Link"), {
        look: ".small",
        icon: "share",
      }),
      about.round > 0 && h("a.button.small", csv, "Standings as CSV"),
    ),
  );
}

addStylesheet(import.meta.resolve("./page.css"));
addScreen("tournament", openTournament);
