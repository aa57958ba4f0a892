// `#/display/CODE`: a tournament for a projector, to be read from across a room.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Shown } from "./follow.js" */
import { addScreen, to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { followTournament, tidyCode } from "./follow.js";
import { stage } from "./list.js";
import { aloneWords, scoresOf } from "./pairings.js";
import { openQrCode } from "./qr.js";
import { mainScore, placeOf } from "./standings.js";
import { holdWords, timer } from "./waits.js";
import { entrantTag, halves, isOpen } from "./words.js";

const ROWS = 12;
/** A list that is too long for the screen shows each of its parts for this long. */
const TURN_MS = 10_000;

/** @param {AbortSignal} signal @returns {Screen} */
function openDisplay(signal, typed = "") {
  const tournament = tidyCode(typed);
  const followed = followTournament(tournament, signal);
  const qr = openQrCode(tournament, signal);
  let turns = 0;
  const turning = setInterval(() => {
    turns += 1;
    redraw();
  }, TURN_MS);
  signal.addEventListener("abort", () => clearInterval(turning));
  document.addEventListener("fullscreenchange", redraw, { signal });
  keepAwake(signal);

  /**
   * @template Item
   * @param {string} title
   * @param {Item[]} items
   * @param {number} size how many fit
   * @param {(item: Item) => Child} drawItem
   */
  function drawList(title, items, size, drawItem) {
    const parts = Math.ceil(items.length / size) || 1;
    const part = turns % parts;
    return [
      h("h2", title, parts > 1 && h("small", ` · page ${part + 1} of ${parts}`)),
      h("ul", items.slice(part * size, (part + 1) * size).map(drawItem)),
    ];
  }

  /** @param {Shown} shown */
  function draw(shown) {
    const { about, standings, pairings } = shown;
    const paired = about.format !== "race" && pairings.length > 0;
    const title = about.round ? "Standings" : count(about.entrants, "entrant");
    const listed = standings.filter((row) => about.round || row.status === "entered");
    return h(
      "div.display",
      { class: { paired, few: listed.length <= ROWS } },
      h(
        "header",
        h("h1", { vars: { letters: about.title.length } }, h("bdi", about.title)),
        drawNews(shown),
      ),
      h(
        "section.ranking",
        drawList(title, listed, 2 * ROWS, (row) => drawStanding(about, row)),
      ),
      paired &&
        h(
          "section.meetings",
          drawList(`Round ${about.round}`, pairings, ROWS, (it) => drawPairing(shown, it)),
        ),
      drawInvitation(about, qr),
      h(
        "div.buttons",
        button("Back to its page", to("tournament", tournament), { look: ".small" }),
        document.fullscreenEnabled &&
          !document.fullscreenElement &&
          button("Full screen", () => document.documentElement.requestFullscreen(), {
            look: ".small",
          }),
      ),
    );
  }

  return { title: followed.title, draw: () => followed.draw(draw) };
}

/** Keeps the screen from going dark, where the browser lets us. @param {AbortSignal} signal */
function keepAwake(signal) {
  const hold = () =>
    navigator.wakeLock?.request("screen").then(
      (lock) =>
        signal.aborted ? lock.release() : signal.addEventListener("abort", () => lock.release()),
      () => {},
    );
  document.addEventListener("visibilitychange", hold, { signal });
  void hold();
}

/** @param {Shown} shown */
function drawNews(shown) {
  const { about, next_ms, pairings } = shown;
  const hold = holdWords(shown);
  if (hold) return h("p.headline.held", h("strong", hold[0]), " ", hold[1]);
  const live = about.format === "race" ? 0 : pairings.filter(({ live }) => live).length;
  const what = about.status === "waiting" ? "Starts" : "Next games";
  const coming = about.status !== "over" && !live && next_ms;
  return h(
    "p.headline",
    h("span", stage(about), live > 0 && ` · ${count(live, "game")} under way`),
    !!coming && h("strong.until", `${what} in `, timer(coming)),
  );
}

/** @param {P.TournamentListing} about @param {P.TournamentStanding} row */
const drawStanding = (about, row) =>
  h(
    "li",
    { key: row.player.id, class: { left: row.status !== "entered" } },
    about.round > 0 && h("span.rank", placeOf(about, row)),
    entrantTag(row),
    about.round > 0 && h("strong", mainScore(about, row)),
  );

/** @param {Shown} shown @param {P.TournamentPairing} pairing */
function drawPairing({ about, rows }, pairing) {
  const [one, other] = pairing.players.map((id) => entrantTag(rows.get(id)));
  const scores = scoresOf(about, pairing);
  return h(
    "li",
    { key: `${pairing.round} ${pairing.players[0]}`, class: { live: pairing.live } },
    one,
    h("strong", scores ? scores.map(halves).join("–") : "v"),
    other ?? h("span.left", aloneWords(about, pairing)),
  );
}

/** @param {P.TournamentListing} about @param {ReturnType<typeof openQrCode>} qr */
function drawInvitation(about, { link, picture }) {
  const { host, hostname, pathname } = new URL(link);
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
  return h(
    "figure",
    picture,
    h(
      "figcaption",
      h("strong", isOpen(about) ? "Scan to enter" : "Scan to follow"),
      h("span", host, h("wbr"), pathname),
      local &&
        h("small", "Phones cannot open this address. Open this page at the one that they use."),
    ),
  );
}

addStylesheet(import.meta.resolve("./display.css"));
addScreen("display", openDisplay);
