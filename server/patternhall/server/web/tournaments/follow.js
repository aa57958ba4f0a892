// Follows one tournament, for its page and its display.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
import { isKnown } from "../registry/catalogue.js";
import { busy } from "../ui/controls.js";
import { redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { report } from "../ui/notices.js";
import { drawProblem } from "../ui/problem.js";
import { isModerator } from "../wire/bulletin.js";
import { connection, listen, request, unsubscribe, whileOnline } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";

/**
 * What the parts of a page draw from. `send` makes a request about this tournament.
 * @typedef {Omit<P.TournamentChanged, "type">} News
 * @typedef {"enter" | "withdraw" | "start_tournament" | "pause_tournament" | "approve" |
 *   "remove_entrant" | "end_tournament" | "set_result" | "replay_pairing"} Change
 * @typedef {Required<News> & {
 *   me: string | undefined,
 *   organising: boolean,
 *   correcting: boolean,
 *   rows: Map<string, P.TournamentStanding>,
 *   send(type: Change, fields?: object): Promise<unknown>,
 * }} Shown
 */

/** @param {string} typed */
export const tidyCode = (typed) => typed.replace(/[\s-]/g, "").toUpperCase();

/** @param {unknown} error @returns {never} */
export function reword(error) {
  if (error instanceof Refusal && error.code === "no_room")
    error.message = "There is no such tournament. Check the link, or ask for a new one.";
  throw error;
}

/** @param {unknown} error */
function refused(error) {
  if (error instanceof Refusal && error.code === "room_full")
    error.message = "The tournament is full.";
  report(error);
}

/**
 * Draws a reply about a tournament, or what stands in for it.
 * @template {{ about: P.TournamentListing }} Reply
 * @param {Expected<Reply>} page
 * @param {(reply: Reply) => Child} draw
 */
export function drawOpened({ reply, problem }, draw) {
  if (!reply)
    return problem
      ? drawProblem("This tournament cannot be opened", problem)
      : busy("Opening the tournament…");
  return isKnown(reply.about)
    ? draw(reply)
    : drawProblem("Another game", "This page cannot draw the game that is played here.");
}

/**
 * @param {string} tournament
 * @param {AbortSignal} signal
 * @param {(news: News) => void} [changed]
 */
export function followTournament(tournament, signal, changed) {
  /** @type {Expected<News>} */
  const page = new Expected();
  let heardAt = 0;

  /** @param {News} news */
  function heard(news) {
    heardAt = performance.now();
    changed?.(news);
    return news;
  }
  const refresh = () =>
    page.expect(request("tournament", { tournament, follow: true }, signal).then(heard, reword));

  /** @type {Shown["send"]} */
  const send = (type, fields) =>
    request(type, { tournament, ...fields }, signal).then(refresh, refused);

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

  /** @param {News} news @returns {Shown} */
  function shown(news) {
    const me = connection.player?.id;
    const organising = news.about.organiser.id === me;
    return {
      ...{ applicants: [], awaited: [], corrections: [] },
      ...news,
      next_ms: news.next_ms && Math.max(0, news.next_ms - (performance.now() - heardAt)),
      me,
      organising,
      correcting: organising || isModerator(),
      rows: new Map(news.standings.map((row) => [row.player.id, row])),
      send,
    };
  }

  return {
    title: () => page.reply?.about.title ?? "Tournament",
    /** @param {(shown: Shown) => Child} draw */
    draw: (draw) => drawOpened(page, (news) => draw(shown(news))),
  };
}
