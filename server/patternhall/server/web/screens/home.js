// The front page: both games with a way into each mode, your own games, and the lobby.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../routes.js" */
/** @import { Child } from "../ui/dom.js" */
import { drawBlock } from "../arrows/board.js";
import { ARROWS, GAMES, KING, LEVELS, MODES } from "../catalogue.js";
import { go, to } from "../routes.js";
import { button, card, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { capital, count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { request, whileOnline } from "../wire/connection.js";
import { drawListings, followLobby } from "./lobby.js";
import { drawMosaic } from "./mosaic.js";

const SHOWN_ROOMS = 5;
const PITCHES = {
  [ARROWS]: "Spot a block of four arrows, however it is turned, before your rival does.",
  [KING]: "Draft your goals, then lay tiles to complete them and to spoil your rival’s.",
};
const ARROWS_ART = drawBlock(["SWNESWNWES", "ENNSWESWNW", "WENWNWSSEN", "NSEESWNEWS"], "Arrows", [
  { square: "B2", kind: "side-0" },
  { square: "B7", kind: "side-1" },
]);

/** @param {AbortSignal} signal @returns {Screen} */
export function openHome(signal) {
  /** @type {Expected<P.ProfilePage>} */
  const profile = new Expected();
  const lobby = followLobby(() => ({}), signal);
  whileOnline(() => profile.expect(request("profile", {}, signal)), signal);

  return {
    title: () => "",
    draw() {
      const own = profile.reply?.rooms ?? [];
      /** @param {string} status @param {string} none */
      const drawRooms = (status, none) =>
        lobby.page.draw(({ rooms }) =>
          drawListings(rooms.filter((room) => room.status === status).slice(0, SHOWN_ROOMS), none),
        );
      return [
        h("h1.unseen", "Patternhall"),
        h(
          "div.columns",
          drawGame(ARROWS, h("div.art", { "aria-hidden": true }, ARROWS_ART), profile.reply),
          drawGame(KING, drawMosaic(), profile.reply),
        ),
        own.length > 0 && card("Your unfinished games", drawListings(own, "")),
        h(
          "div.columns",
          card(
            "Open rooms",
            drawRooms("waiting", "Nobody is waiting. Create a public room, and it shows here."),
            textForm(
              { label: "Have a code?", submit: "Join", placeholder: "Room code or link" },
              joinByCode,
            ),
          ),
          card(
            "Games to watch",
            drawRooms("playing", "No public game is on just now."),
            h("p.foot", h("a", { href: to("lobby") }, "See the whole lobby")),
          ),
        ),
      ];
    },
  };
}

/** @param {string} text a code, or a whole link that ends with one */
function joinByCode(text) {
  go(to("room", text.split("/").findLast(Boolean)?.replace(/\s/g, "") ?? ""));
}

/** @param {keyof typeof PITCHES} game @param {Child} art @param {P.ProfilePage | null} profile */
function drawGame(game, art, profile) {
  const rating = profile?.ratings.find((entry) => entry.game === game && entry.games > 0);
  return h(
    `section.card.hall.${game}`,
    { "aria-label": GAMES[game] },
    art,
    h(
      "header",
      h("h2", GAMES[game]),
      h("p", PITCHES[game], " ", h("a", { href: to("help", game) }, "How to play")),
    ),
    h("h3.eyebrow", "Quickstart"),
    h(
      "ul.modes",
      Object.keys(MODES)
        .filter((mode) => MODES[mode].game === game)
        .map((mode) => drawMode(mode, profile)),
    ),
    h(
      "div.buttons",
      button(rating ? `Quick match · ${rating.rating}` : "Quick match", to("queue", game), {
        look: ".primary",
        icon: "bolt",
      }),
      button("Create a room", to("create", game), { icon: "plus" }),
    ),
  );
}

/** @param {string} mode @param {P.ProfilePage | null} profile */
function drawMode(mode, profile) {
  const { name, about, seats } = MODES[mode];
  const streak = mode === "daily" && profile?.streak;
  /** @param {string} label @param {string} meaning @param {string[]} against */
  const start = (label, meaning, ...against) =>
    h(
      "a.button.small",
      { href: to("play", mode, ...against), "aria-label": `${name}: ${meaning}` },
      label,
    );
  const verb = profile?.rooms.some((room) => room.mode === mode) ? "Resume" : "Play";
  return h(
    "li",
    h(
      "div",
      h("strong", name, streak ? h("span.streak", icon("flame"), count(streak, "day")) : null),
      h("small", about),
    ),
    h(
      "div.starts",
      seats === 1
        ? start(verb, verb)
        : seats === 2
          ? LEVELS.map((level) => start(capital(level), `${level} AI`, level))
          : [start("AI", "against the AI", "normal"), start("Friends", "with friends")],
    ),
  );
}
