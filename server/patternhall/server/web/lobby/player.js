// A player's public page, with the form for a challenge; everyone who can be challenged; and your
// own choice about it.

/** @import * as P from "../protocol.js" */
/** @import { OptionsForm } from "../registry/catalogue.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { OpenSection } from "../registry/sections.js" */
import { playerActions } from "../moderation/actions.js";
import { drawOfferLine } from "../learning/offer.js";
import { GAMES, MODES, allGames, gameChoices, isTimed } from "../registry/catalogue.js";
import { addScreen, go, to } from "../registry/routes.js";
import { addSection } from "../registry/sections.js";
import { button, card, choice, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { report } from "../ui/notices.js";
import { drawProblem } from "../ui/problem.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request } from "../wire/connection.js";
import { OTHERS_MS, keepFresh } from "../wire/fresh.js";
import { newKey } from "../wire/rooms.js";
import { openFinder, openRecent } from "./find.js";
import { drawPlayers, drawResults, followOnline } from "./online.js";
import { drawMuteToggle } from "./phrases.js";

const PAGE_SIZE = 50;

/** @param {AbortSignal} signal @param {string} [id] @returns {Screen} */
function openPlayer(signal, id = "") {
  const page = keepFresh(
    () => request("public_profile", { player: id }, signal),
    signal,
    OTHERS_MS,
  );
  const drawChallenge = openChallenge(id, signal);

  /** @param {P.PublicProfilePage} found */
  function drawPage(found) {
    const own = id === connection.player?.id;
    return [
      h("h1", nameTag(found.player)),
      h("p.aside", own ? "This is how others see you." : found.online ? "Online" : "Offline"),
      !own && drawChallenge(found),
      drawRatings(found.ratings),
      card("Public games", drawResults(found.results, "No public game yet.")),
      h("div.buttons", playerActions(found.player)),
    ];
  }

  return {
    title: () => page.reply?.player.name ?? "Player",
    draw: () =>
      page.problem
        ? drawProblem("This player cannot be shown", page.problem)
        : h("div.narrow.player-page", page.draw(drawPage)),
  };
}

/** @param {string} player @param {AbortSignal} signal */
function openChallenge(player, signal) {
  /** @type {Map<string, OptionsForm | undefined> | undefined} */
  let forms;
  let game = allGames()[0].id;
  const options = () => forms?.get(game)?.options(false) ?? {};
  const isSlow = () => !isTimed({ game, options: options() });

  const send = () =>
    request(
      "challenge",
      { player, game, options: options(), slow: isSlow(), key: newKey() },
      signal,
    ).then(({ room }) => go(to("room", room)), report);

  /** @param {boolean} online */
  function termsWords(online) {
    if (isSlow()) return "They have 7 days to accept, and you need not wait.";
    return online
      ? "They have 2 minutes to accept."
      : "They are offline, and will see it only if they come within 2 minutes.";
  }

  /** @param {P.PublicProfilePage} found */
  return ({ allows_challenges, online }) => {
    if (!forms) {
      forms = new Map(allGames().map((it) => [it.id, MODES[it.matchMode].openOptions?.(online)]));
      // Someone who is offline is offered a game that can wait for them.
      if (!online) game = allGames().find((it) => it.isUntimed)?.id ?? game;
    }
    return card(
      "Challenge",
      allows_challenges
        ? h(
            "div.form",
            choice("Game", gameChoices(), game, (chosen) => (game = chosen)),
            drawOfferLine(game),
            forms.get(game)?.draw(false),
            h(
              "p.aside",
              `${MODES[GAMES[game].matchMode].name}, private and unrated. `,
              termsWords(online),
            ),
            button("Send the challenge", send, { look: ".primary", icon: "bolt" }),
          )
        : h("p.empty", "This player takes no challenges."),
    );
  };
}

/** @param {P.Rating[]} ratings */
function drawRatings(ratings) {
  return h(
    "dl.stats",
    allGames().map(({ id, name }) => {
      const rated = ratings.find((rating) => rating.game === id && rating.games > 0);
      const basis = rated && [count(rated.games, "rated game"), rated.provisional && "provisional"];
      const note = basis?.filter(Boolean).join(", ") ?? "Not rated yet";
      return h("div", h("dt", name), h("dd", rated?.rating ?? "–", h("small", note)));
    }),
  );
}

/** @param {AbortSignal} signal @param {string} [number] @returns {Screen} */
function openPlayers(signal, number = "1") {
  const page = Math.max(1, Number.parseInt(number) || 1);
  const sections = page === 1 ? [openFinder(signal), openRecent(signal)] : [];
  // The server pushes the first page only.
  const listed =
    page === 1
      ? followOnline(signal)
      : keepFresh(() => request("online", { page: page - 1 }, signal), signal, OTHERS_MS);
  return {
    title: () => "Players",
    draw: () =>
      h(
        "div.narrow",
        h("h1", "Players"),
        sections.map((draw) => draw()),
        card(
          "Online now",
          listed.draw(({ players, challengeable }) => [
            drawPlayers(players),
            h(
              "div.buttons",
              page > 1 && button("Previous", to("players", `${page - 1}`)),
              page * PAGE_SIZE < challengeable && button("Next", to("players", `${page + 1}`)),
            ),
          ]),
        ),
      ),
  };
}

/** @type {OpenSection} */
function openChoices(signal) {
  const id = () => connection.player?.id ?? "";
  const page = keepFresh(() => request("public_profile", { player: id() }, signal), signal);

  /** @param {P.PublicProfilePage} own @param {boolean} allow */
  function choose(own, allow) {
    own.allows_challenges = allow;
    request("allow_challenges", { allow }).catch((error) => {
      own.allows_challenges = !allow;
      report(error);
    });
  }

  return () =>
    card(
      "Other players",
      page.draw((own) =>
        h(
          "div.form",
          toggle("List me, and let others challenge me", own.allows_challenges, (allow) =>
            choose(own, allow),
          ),
          drawMuteToggle(),
          h("p", h("a", { href: to("player", id()) }, "See your public page")),
        ),
      ),
    );
}

addScreen("player", openPlayer);
addScreen("players", openPlayers);
addSection("profile", 42, openChoices);

addStylesheet(import.meta.resolve("./player.css"));
