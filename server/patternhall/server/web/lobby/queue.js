// Waiting for a quick match, with what there is to wait for.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { GAMES, MODES } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { button, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, stopwatch, wait } from "../ui/format.js";
import { openMissing } from "../ui/problem.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { followOnline, online, othersOnline } from "./online.js";
import { cancelSearch, search, seek, sinceToldMs } from "./search.js";

/** @param {AbortSignal} signal @param {string} [game] @returns {Screen} */
function openQueue(signal, game = "") {
  if (!Object.hasOwn(GAMES, game)) return openMissing();
  const { name, matchMode, modes } = GAMES[game];
  const solo = Object.keys(modes).find((mode) => MODES[mode].seats === 1);
  const earlier = search.place ?? search.wanted;
  let mixed = earlier?.game === game && !!earlier.mixed;

  followOnline(signal);
  seek(game, mixed, false);
  signal.addEventListener("abort", () => search.wanted && seek(game, mixed, true));

  /** @param {boolean} on */
  const setMixed = (on) => seek(game, (mixed = on), false);

  function cancel() {
    cancelSearch();
    redirect(to());
  }

  function drawSearch() {
    const { place } = search;
    const bots = online.reply?.mixed_bots[game] ?? 0;
    return [
      h("span.radar"),
      h("h1", "Looking for an opponent"),
      h("p", `${name}, rated. The search starts near your rating, and widens as you wait.`),
      h("p.clock", { role: "timer" }, stopwatch(place ? place.waited_ms + sinceToldMs() : 0)),
      place && drawDelay(place),
      h("p.company", { role: "status" }, online.reply && company(online.reply, game, !!place)),
      bots > 0 || mixed
        ? toggle(`Also accept a bot, unrated (${bots || "none"} waiting)`, mixed, setMixed)
        : online.reply && h("p.aside", "No bot is waiting to play people."),
      h(
        "div.buttons",
        button("Play the AI meanwhile", to("play", matchMode, "normal"), { look: ".primary" }),
        solo && button(`${MODES[solo].name} meanwhile`, to("play", solo)),
        button("Cancel", cancel),
      ),
      h("p.aside", "You keep your place on any page, and are asked when an opponent comes."),
    ];
  }

  const drawEnded = () => [
    h("h1", "No quick match"),
    h("p", { role: "alert" }, search.ending),
    h(
      "div.buttons",
      button("Search again", () => setMixed(mixed), { look: ".primary" }),
      button("Home", to()),
    ),
  ];

  return {
    title: () => "Quick match",
    draw: () => h("div.lone.queue", search.ending ? drawEnded() : drawSearch()),
  };
}

/** @param {P.Queued} place */
function drawDelay({ aborts, delay_ms }) {
  const leftMs = delay_ms - sinceToldMs();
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
