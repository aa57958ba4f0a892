// Waiting for a quick match, with what there is to wait for.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { isAiDuel } from "../agenda/games.js";
import { askFirst, cancelSearch, currentSearch, seek } from "../agenda/search.js";
import { mayStartClock } from "../agenda/second-clock.js";
import { agenda, agendaKnown, leftOf, sinceToldMs } from "../agenda/store.js";
import { levelIn } from "../game/ladder.js";
import { afterOffer } from "../learning/offer.js";
import { GAMES, MODES } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { busy, button, toggle } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { count, stopwatch, wait } from "../ui/format.js";
import { openMissing } from "../ui/problem.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { followOnline, online, othersOnline } from "./online.js";

/** Marks a step in the browser's history, so that Back or a reload onto it starts no new search. */
const ASKED = "asked for a match";

/** @param {AbortSignal} signal @param {string} [wanted] @returns {Screen} */
function openQueue(signal, wanted = "") {
  if (!Object.hasOwn(GAMES, wanted)) return openMissing();
  const stake = "If you skip it, the search for a rated game starts at once.";
  return afterOffer(wanted, stake, signal, () => openSearch(signal, wanted));
}

/** @param {AbortSignal} signal @param {string} wanted @returns {Screen} */
function openSearch(signal, wanted) {
  let ready = false;

  async function begin() {
    if (!(await mayStartClock("player")) || signal.aborted) return;
    const earlier = currentSearch();
    seek({ game: wanted, mixed: earlier?.game === wanted && earlier.mixed, ask: false });
  }

  async function opened() {
    await agendaKnown;
    if (signal.aborted) return;
    const returned = history.state === ASKED;
    history.replaceState(ASKED, "");
    if (returned) askFirst(false);
    else await begin();
    ready = true;
    redraw();
  }

  followOnline(signal);
  void opened();
  signal.addEventListener("abort", () => askFirst());

  function cancel() {
    void cancelSearch();
    redirect(to());
  }

  /** @param {{ game: string, mixed: boolean }} search as it stands, whichever device changed it */
  function drawSearch({ game, mixed }) {
    const { name, matchMode, modes } = GAMES[game];
    const solo = Object.keys(modes).find((mode) => MODES[mode].seats === 1);
    const place = agenda.search;
    const setMixed = (/** @type {boolean} */ on) => seek({ game, mixed: on, ask: false });
    const bots = online.reply?.mixed_bots[game] ?? 0;
    return [
      h("span.radar"),
      h("h1", "Looking for an opponent"),
      h("p", `${name}, rated. The search starts near your rating, and widens as you wait.`),
      h("p.clock", { role: "timer" }, stopwatch(place ? place.waited_ms + sinceToldMs() : 0)),
      place && drawDelay(place),
      agenda.games.some(isAiDuel) && h("p", "A match gives up your game against the AI."),
      h("p.company", { role: "status" }, online.reply && company(online.reply, game, !!place)),
      bots > 0 || mixed
        ? toggle(`Also accept a bot, unrated (${bots || "none"} waiting)`, mixed, setMixed)
        : online.reply && h("p.aside", "No bot is waiting to play people."),
      h(
        "div.buttons",
        button("Play the AI meanwhile", to("play", matchMode, `${levelIn(matchMode)}`), {
          look: ".primary",
        }),
        solo && button(`${MODES[solo].name} meanwhile`, to("play", solo)),
        button("Cancel", cancel),
      ),
      h("p.aside", "You keep your place on any page, and are asked when an opponent comes."),
    ];
  }

  const drawEnded = () => [
    h("h1", "Quick match"),
    h("p", { role: "status" }, "You are not looking for an opponent just now."),
    h("div.buttons", button("Search", begin, { look: ".primary" }), button("Home", to())),
  ];

  return {
    title: () => "Quick match",
    draw() {
      const search = currentSearch();
      if (search && GAMES[search.game]) return h("div.lone.queue", drawSearch(search));
      return ready ? h("div.lone.queue", drawEnded()) : busy("Loading…");
    },
  };
}

/** @param {P.AgendaSearch} place */
function drawDelay({ aborts, delay_ms }) {
  const leftMs = leftOf(delay_ms);
  return (
    leftMs > 0 &&
    h(
      "p.delay",
      `In the last day, ${aborts} games were aborted because you made no move. `,
      `So your search begins in ${wait(leftMs)}.`,
    )
  );
}

/** @param {Omit<P.OnlineChanged, "type">} page @param {string} game @param {boolean} placed */
function company(page, game, placed) {
  const others = othersOnline(page);
  if (!others) return "You are the only person online just now.";
  const waiting = page.queued[game] - page.queued_bots[game] - Number(placed);
  const queue = waiting > 0 ? `${waiting} more in this queue` : "nobody else in this queue";
  return `${count(others, "other player")} online, and ${queue}.`;
}

addScreen("queue", openQueue);

addStylesheet(import.meta.resolve("./queue.css"));
