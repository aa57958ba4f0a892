// The front page: each game with a way into each mode, your own games, and the lobby.

/** @import * as P from "../protocol.js" */
/** @import { Game } from "../registry/catalogue.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { OpenSection } from "../registry/sections.js" */
/** @import { Child } from "../ui/dom.js" */
import { agenda } from "../agenda/store.js";
import { levelIn, levelPicker, setLevel } from "../game/ladder.js";
import { drawListings, followLobby } from "../lobby/listings.js";
import { drawQueues, waitingFor } from "../lobby/online.js";
import { MODES, allGames } from "../registry/catalogue.js";
import { addScreen, go, to } from "../registry/routes.js";
import { addSection, openSections } from "../registry/sections.js";
import { button, card, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { request } from "../wire/connection.js";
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

/** @type {OpenSection} */
function openPublicRooms(signal) {
  const lobby = followLobby(() => ({ each: SHOWN_ROOMS }), signal);
  /** @param {string} status @param {string} none @param {Child[]} [queues] */
  const drawRooms = (status, none, queues = []) =>
    lobby.page.draw((page) => {
      const rooms = page.rooms.filter((room) => room.status === status);
      return [
        queues.length > 0 && h("ul.rows", { key: "queues" }, queues),
        (rooms.length > 0 || !queues.length) && drawListings(rooms, none),
      ];
    });
  return () =>
    h(
      "div.columns",
      { key: "public rooms" },
      card(
        "Open rooms",
        drawRooms(
          "waiting",
          "Nobody else is waiting. Create a public room, and it shows here.",
          drawQueues(),
        ),
        textForm({ label: "Have a code?", submit: "Join", placeholder: "Code or link" }, (text) =>
          go(pastedAddress(text, "room")),
        ),
      ),
      card(
        "Games to watch",
        drawRooms("playing", "No public game is on just now."),
        h("p.foot", h("a", { href: to("lobby") }, "See the whole lobby")),
      ),
    );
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
addSection("home", 10, openGames);
addSection("home", 30, openPublicRooms);
