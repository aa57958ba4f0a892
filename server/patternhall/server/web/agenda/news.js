// The agenda's news in words. A piece stays, on every device, until the player dismisses it.

/** @import * as P from "../protocol.js" */
import { verdict } from "../game/verdict.js";
import { MODES } from "../registry/catalogue.js";
import { to } from "../registry/routes.js";
import { isolated, nameInText } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { connection, request } from "../wire/connection.js";
import { gameWords, isOnScreen } from "./games.js";
import { agenda } from "./store.js";

/** @type {Record<string, ((news: P.News) => string) | undefined>} */
const WORDS = {
  declined: (news) => (news.sent ? `${other(news)} declined your offer of a game.` : ""),
  withdrawn,
  expired: (news) =>
    news.sent
      ? `${other(news)} did not answer your offer of a game in time.`
      : `You missed an offer of a game from ${other(news)}.`,
  game_ended: ended,
  race_ended: ended,
  search_ended: ({ reason }) =>
    reason === "unanswered"
      ? "You have left the queue, because an opponent was ready and you did not answer."
      : "You have left the queue, because another game of yours began.",
  removed: (news) =>
    news.reason === "absent"
      ? `You were dropped from ${title(news)}, because you missed two games or let them run out.`
      : `The organiser removed you from ${title(news)}.`,
  called_off: (news) => `${title(news)} was called off.`,
  renamed: () =>
    `A moderator changed your name. You are now ${isolated(connection.player?.name ?? "")}.`,
};

/** @param {P.News} news */
const other = ({ player }) => (player ? nameInText(player) : "The other player");

/** @param {P.News} news */
const title = (news) => isolated(news.title ?? "a tournament");

/** @param {P.News} news */
function withdrawn(news) {
  if (news.reason !== "busy") return `${other(news)} withdrew their offer of a game.`;
  const offer = news.sent
    ? `Your offer of a game to ${other(news)}`
    : `${other(news)}’s offer of a game`;
  return `${offer} was withdrawn, because another game began.`;
}

/** @param {P.News} news */
function ended({ mode, seat, seats, result }) {
  if (!mode || !MODES[mode] || !seats || !result) return "";
  const game = { mode, seat, seats };
  return `${gameWords(game)} is over. ${verdict(game, result).headline}.`;
}

/** Words a piece of news, or gives "" for one that this page does not know. @param {P.News} news */
export const newsWords = (news) => WORDS[news.kind]?.(news) ?? "";

/** The page that has more about it. @param {P.News} news */
export function newsLink({ kind, room, tournament }) {
  if (room && kind.endsWith("_ended")) return to("room", room);
  return tournament && to("tournament", tournament);
}

/** @param {string} room */
export const newsOf = (room) => agenda.news.filter((news) => news.room === room);

/** The news that the screen does not tell by itself, the newest first. */
export const unseenNews = () =>
  agenda.news.filter((news) => newsWords(news) && !(news.room && isOnScreen(news.room)));

/** @param {P.News} news */
export function dismiss({ id }) {
  agenda.news = agenda.news.filter((news) => news.id !== id);
  request("dismiss", { news: id }).catch(report);
}
