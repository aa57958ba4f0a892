// The front page: each game with a way into each mode, and what other people are doing.

/** @import * as P from "../protocol.js" */
/** @import { Game } from "../registry/catalogue.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { OpenSection } from "../registry/sections.js" */
import { agenda } from "../agenda/store.js";
import { levelIn, levelPicker, setLevel } from "../game/ladder.js";
import { drawListings, followLobby } from "../lobby/listings.js";
import { drawQueues, followOnline, online, onlineCount, waitingFor } from "../lobby/online.js";
import { MODES, allGames, isKnown } from "../registry/catalogue.js";
import { addScreen, go, to } from "../registry/routes.js";
import { addPanel, addSection, listPanel, openSections, panels } from "../registry/sections.js";
import { button, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { listed } from "../ui/format.js";
import { connection, request } from "../wire/connection.js";
import { keepFresh } from "../wire/fresh.js";
import { pastedAddress, site } from "../wire/site.js";

const SHOWN_ROOMS = 5;

/** @param {AbortSignal} signal @returns {Screen} */
function openHome(signal) {
  const profile = keepFresh(() => request("profile", {}, signal), signal);
  const drawSections = openSections("home", signal, profile);
  return { title: () => "", draw: () => [h("h1.unseen", site.name), drawSections()] };
}

/** @type {OpenSection} */
const openGames = (_signal, profile) => () =>
  h(
    "div.columns",
    allGames().map((game) => drawGame(game, profile.reply)),
  );

/** The lobby, while the home page follows it. @type {ReturnType<typeof followLobby>["page"]} */
let lobby;

/** @param {string} status */
const roomsThatAre = (status) =>
  (lobby.reply?.rooms ?? []).filter((room) => room.status === status && isKnown(room));

/**
 * Tells of open rooms in a line of fixed height. As a list above the games they would move the
 * buttons each time that one opened.
 * @type {OpenSection}
 */
function openSignsOfLife(signal) {
  followOnline(signal);
  lobby = followLobby(() => ({ each: SHOWN_ROOMS }), signal).page;
  /** @param {P.Listing} room */
  const isOthers = ({ seats }) => seats.every((seat) => seat?.id !== connection.player?.id);
  return () =>
    h(
      "p.online-count",
      { key: "online-count" },
      online.reply && onlineCount(online.reply),
      online.reply &&
        roomsThatAre("waiting").some(isOthers) && [
          " · ",
          h("a", { href: to("lobby") }, "Join a room"),
        ],
    );
}

function drawOpenRooms() {
  const [queues, rooms] = [drawQueues(), roomsThatAre("waiting")];
  if (!queues.length && !rooms.length) return null;
  return [
    queues.length > 0 && h("ul.rows", { key: "queues" }, queues),
    rooms.length > 0 && drawListings(rooms, ""),
  ];
}

function drawGamesToWatch() {
  const rooms = roomsThatAre("playing");
  return rooms.length > 0 && drawListings(rooms, "");
}

/** Draws the panels that hold something, and one line for the rest. */
function drawPanels() {
  const drawn = panels.map(({ holds, draw }) => ({ holds, ...draw() }));
  const cards = drawn.flatMap((panel) => panel.card || []);
  const lacking = drawn.filter(({ isEmpty }) => isEmpty).map(({ holds }) => holds);
  const look = ".small";
  return [
    cards.length > 0 && h("div.columns.panels", { key: "panels" }, cards),
    h(
      "section.card.with-others",
      { "aria-label": "With others" },
      textForm({ label: "Have a code?", submit: "Join", placeholder: "Code or link" }, (text) =>
        go(pastedAddress(text, "room")),
      ),
      h(
        "div.buttons",
        button("Find a player", to("players"), { look }),
        button("Lobby", to("lobby"), { look }),
        button("New tournament", to("new-tournament"), { look }),
      ),
    ),
    lacking.length > 0 &&
      h("p.aside.folded", `Just now there are no ${listed(lacking, "disjunction")}.`),
  ];
}

/** @param {Game} game @param {P.ProfilePage | null} profile */
function drawGame({ id, name, pitch, modes, drawArt }, profile) {
  const rating = profile?.ratings.find((entry) => entry.game === id && entry.games > 0);
  return h(
    `section.card.game-card.${id}`,
    { "aria-label": name },
    h("div.art", { "aria-hidden": true }, drawArt()),
    h("header", h("h2", name), h("p", pitch, " ", h("a", { href: to("help", id) }, "How to play"))),
    h("h3.eyebrow", "Quickstart"),
    h(
      "ul.modes",
      Object.keys(modes).map((mode) => drawMode(mode, profile)),
    ),
    h(
      "div.buttons",
      button(rating ? `Quick match · ${rating.rating}` : "Quick match", to("queue", id), {
        look: ".primary",
        icon: "bolt",
      }),
      button("Create a room", to("create", id), { icon: "plus" }),
    ),
    h("p.queued", waitingFor(id) && `${waitingFor(id)} waiting for a quick match`),
  );
}

/** @param {string} mode @param {P.ProfilePage | null} profile */
function drawMode(mode, profile) {
  const { name, about, seats, drawBadge } = MODES[mode];
  /** @param {string} label @param {string} meaning @param {string[]} against */
  const start = (label, meaning, ...against) =>
    h(
      "a.button.small",
      { href: to("play", mode, ...against), "aria-label": `${name}: ${meaning}` },
      label,
    );
  const level = levelIn(mode);
  const verb = agenda.games.some((game) => game.mode === mode) ? "Resume" : "Play";
  return h(
    "li",
    h("div", h("strong", name, profile && drawBadge?.(profile)), h("small", about)),
    h(
      "div.starts",
      seats === 1
        ? start(verb, verb)
        : [
            levelPicker(`${name}: the AI’s level`, level, (chosen) => setLevel(mode, chosen)),
            start(seats === 2 ? "Play" : "AI", `Play the AI at level ${level}`, `${level}`),
            seats > 2 && start("Friends", "with friends"),
          ],
    ),
  );
}

addScreen("", openHome);
addSection("home", 5, openSignsOfLife);
addSection("home", 10, openGames);
addSection("home", 30, () => drawPanels);
addPanel(10, "open rooms", () => listPanel("Open rooms", lobby, drawOpenRooms));
addPanel(20, "games to watch", () => listPanel("Games to watch", lobby, drawGamesToWatch));
