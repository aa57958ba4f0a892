// Your page: name, ratings, past games, settings and account.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../routes.js" */
import { GAMES, MODES, isKnown, nameTag, roomName } from "../catalogue.js";
import { verdict } from "../game/verdict.js";
import { preferences, setPreference } from "../preferences.js";
import { to } from "../routes.js";
import { button, card, choice, preferenceToggle, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count, localTime, signed } from "../ui/format.js";
import { notify, report } from "../ui/notices.js";
import { connection, request } from "../wire/connection.js";
import { openAccount } from "./account.js";
import { drawListings, drawSitters } from "./lobby.js";

const PAGE_SIZE = 10;

/** @param {AbortSignal} signal @returns {Screen} */
export function openProfile(signal) {
  const profile = new Expected(request("profile", {}, signal));
  const history = new Expected(request("history", { limit: PAGE_SIZE }, signal));
  const drawAccount = openAccount(signal);

  /** @param {string} name */
  const rename = (name) =>
    request("rename", { name }, signal).then(({ player }) => {
      connection.player = player;
      notify("Your name is changed.");
    }, report);

  /** @param {P.HistoryPage} page */
  const loadOlder = ({ games, next }) =>
    history.expect(
      request("history", { before: next, limit: PAGE_SIZE }, signal).then((older) => ({
        ...older,
        games: [...games, ...older.games],
      })),
    );

  return {
    title: () => "Your page",
    draw: () =>
      h(
        "div.narrow",
        h("h1", connection.player ? nameTag(connection.player) : "Your page"),
        profile.draw((page) => [
          drawRatings(page),
          page.rooms.length > 0 && card("Your unfinished games", drawListings(page.rooms, "")),
        ]),
        card(
          "History",
          history.draw((page) => [
            page.games.length
              ? h("ul.rows", page.games.filter(isKnown).map(drawPastGame))
              : h("p.empty", "Your finished games will be here."),
            page.next &&
              h(
                "div.buttons",
                button("Show older games", () => loadOlder(page), { look: ".small" }),
              ),
          ]),
        ),
        card(
          "Settings",
          h(
            "div.form",
            textForm(
              { label: "Your name", submit: "Rename", value: connection.player?.name },
              rename,
            ),
            choice(
              "Theme",
              [
                ["auto", "As the system"],
                ["light", "Light"],
                ["dark", "Dark"],
              ],
              preferences.theme,
              (theme) => setPreference("theme", theme),
            ),
            preferenceToggle("Sound", "sound"),
            preferenceToggle("Show turned targets", "turns"),
            preferenceToggle("Colour marks: a letter on each of Pattern King’s colours", "marks"),
            preferenceToggle("Single-key shortcuts", "shortcuts"),
          ),
        ),
        drawAccount(),
      ),
  };
}

/** @param {P.ProfilePage} page */
function drawRatings({ ratings, streak }) {
  return h(
    "dl.stats",
    Object.entries(GAMES).map(([game, name]) => {
      const rated = ratings.find((rating) => rating.game === game && rating.games > 0);
      return h(
        "div",
        h("dt", name),
        h(
          "dd",
          rated?.rating ?? "–",
          h("small", rated ? count(rated.games, "rated game") : "Not rated yet"),
        ),
      );
    }),
    h("div", h("dt", "Daily streak"), h("dd", streak, h("small", streak === 1 ? "day" : "days"))),
  );
}

/** @param {P.PastGame} game */
function drawPastGame(game) {
  const rivals = game.seats.filter((_, seat) => seat !== game.seat);
  const facts = [roomName(game), localTime(game.finished_at), game.assisted && "assisted"];
  return h(
    "li",
    { key: game.room },
    h(
      `a.${game.game}`,
      { href: to("room", game.room) },
      h("span.emblem"),
      h(
        "div",
        h(
          "span.summary",
          h("strong", verdict(game, game.result).headline),
          MODES[game.mode].seats > 1 && ["against", drawSitters(rivals)],
        ),
        h("small", facts.filter(Boolean).join(" · ")),
      ),
      game.rating_change !== null &&
        h("strong", signed(game.rating_change), h("span.unseen", " rating")),
    ),
  );
}
