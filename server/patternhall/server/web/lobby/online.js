// Signs of life: who is online and waiting, who can be challenged, and recent results.

/** @import * as P from "../protocol.js" */
import { agenda } from "../agenda/store.js";
import { verdict } from "../game/verdict.js";
import { GAMES, isKnown, roomName } from "../registry/catalogue.js";
import { to } from "../registry/routes.js";
import { addPanel, listPanel } from "../registry/sections.js";
import { gameRow } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count, localTime } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, listen, request, unsubscribe, whileOnline } from "../wire/connection.js";
import { drawSeated } from "./listings.js";

/** @typedef {Omit<P.OnlineChanged, "type">} Page */

const SHOWN = 5;

/** The page of who is online, while a screen follows it. @type {Expected<Page>} */
export const online = new Expected();

/** @param {AbortSignal} signal */
export function followOnline(signal) {
  whileOnline(() => online.expect(request("online", { follow: true }, signal)), signal);
  listen("online", (page) => Object.assign(online, { reply: page, problem: "" }), signal);
  signal.addEventListener("abort", () => {
    online.reply = null;
    unsubscribe({ type: "leave_online" });
  });
  return online;
}

/** The people besides us. @param {Page} page */
export const othersOnline = ({ total, bots }) => Math.max(0, total - bots - 1);

/** @param {number} amount */
const people = (amount) => `${amount} ${amount === 1 ? "person" : "people"}`;

/** Who else waits for a quick match of a game, in words; empty if nobody. @param {string} game */
export function waitingFor(game) {
  const page = online.reply;
  if (!page) return "";
  const others = page.queued[game] - page.queued_bots[game] - Number(agenda.search?.game === game);
  const bots = page.mixed_bots[game];
  return [others > 0 && people(others), bots > 0 && count(bots, "bot")]
    .filter(Boolean)
    .join(" and ");
}

/** A row for each queue in which someone waits. */
export const drawQueues = () =>
  Object.values(GAMES)
    .filter(({ id }) => waitingFor(id))
    .map(({ id, name }) =>
      gameRow(
        { key: id, game: id, href: to("queue", id) },
        [h("strong", `${waitingFor(id)} waiting`), h("small", `${name} · Quick match`)],
        h("span.button.small", "Play"),
      ),
    );

/** @param {P.Player} player */
const isOther = ({ id }) => id !== connection.player?.id;

/** @param {P.Player[]} players @param {number} [most] */
export function drawPlayers(players, most) {
  const others = players.filter(isOther).slice(0, most);
  /** @param {P.Player} player */
  const drawRow = (player) =>
    h(
      "li",
      { key: player.id },
      h(
        "a",
        { href: to("player", player.id) },
        h("div", h("strong.seated", nameTag(player))),
        h("span.button.small", "Challenge"),
      ),
    );
  return others.length
    ? h("ul.rows", others.map(drawRow))
    : h("p.empty", "Nobody else can be challenged just now.");
}

/** @param {(P.PublicGame | P.PastGame)[]} games @param {string} none */
export function drawResults(games, none) {
  /** @param {P.PublicGame | P.PastGame} game */
  function drawRow(game) {
    const ours = game.seats.findIndex((seat) => seat?.id === connection.player?.id);
    const { headline } = verdict({ ...game, seat: ours < 0 ? null : ours }, game.result);
    const facts = h("small", `${roomName(game)} · ${localTime(game.finished_at)}`);
    return gameRow({ key: game.room, game: game.game, href: to("replay", game.room) }, [
      drawSeated(game.seats.slice(0, SHOWN)),
      h("span.outcome", headline),
      facts,
    ]);
  }
  const known = games.filter(isKnown);
  return known.length ? h("ul.rows", known.map(drawRow)) : h("p.empty", none);
}

/** @param {Page} page */
export function onlineCount(page) {
  const bots = page.bots > 0 ? count(page.bots, "bot") : "";
  return othersOnline(page)
    ? `${people(page.total - page.bots)}${bots && ` and ${bots}`} online`
    : `You are the only person online${bots && `, with ${bots}`}`;
}

addStylesheet(import.meta.resolve("./online.css"));
addPanel(30, "players to challenge", () =>
  listPanel(
    "Players",
    online,
    ({ players }) => players.some(isOther) && drawPlayers(players, SHOWN),
  ),
);
addPanel(40, "recent results", () =>
  listPanel(
    "Recent results",
    online,
    ({ results }) => results.some(isKnown) && drawResults(results.slice(0, SHOWN), ""),
  ),
);
