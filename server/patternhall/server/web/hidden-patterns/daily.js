// The Daily's ranking, your streak, and a result to share that gives nothing away.

/** @import * as P from "../protocol.js" */
/** @import { ResultPart } from "../registry/catalogue.js" */
/** @import { Screen } from "../registry/routes.js" */
/** @import { Room } from "../wire/room.js" */
import { agenda } from "../agenda/store.js";
import {
  LISTED,
  drawPager,
  drawPeopleOrBots,
  drawRankingTabs,
  drawStandings,
} from "../rankings/page.js";
import { addScreen, to } from "../registry/routes.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count, longDay, stopwatch, wait } from "../ui/format.js";
import { address, share } from "../ui/share.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request, whileOnline } from "../wire/connection.js";
import { endingWords } from "./endings.js";

const DAY_MS = 86_400_000;
const REFRESH_MS = 60_000;

/**
 * A day's page with the list that we are on, so that `total` goes with our rank.
 * @param {string | null | undefined} day
 * @param {AbortSignal} signal
 */
const ownPage = (day, signal) =>
  request("daily", { day, bots: connection.player?.bot, limit: 1 }, signal);

/** Whether today's ranked attempt is still to come. @param {AbortSignal} signal */
export const isUnattempted = async (signal) => !(await ownPage(null, signal)).attempt;

/**
 * Fetches a run's penalty time. Only a run's last step has its penalties.
 * @param {string} room
 * @param {AbortSignal} signal
 */
async function penaltyOf(room, signal) {
  const { total } = await request("replay", { room, limit: 1 }, signal);
  const { steps } = await request("replay", { room, start: total - 1 }, signal);
  return /** @type {P.RunStep} */ (steps[0]).view.penalty_ms;
}

/**
 * Says which board a run of ours is on, and whether it counts. The line is there from the start, so
 * that the answer does not move the board.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function openDailyNote({ update: { room, day, seat }, replaying }, signal) {
  if (!day || seat === null || replaying) return () => null;
  const [page, today] = [day, null].map((asked) => new Expected(ownPage(asked, signal)));
  return () => {
    if (page.reply && page.reply.attempt?.room !== room)
      return h("p.attempt.unranked", `${dayWords(day, today.reply)}. Unranked: a later try.`);
    const old = today.reply && today.reply.day !== day;
    const words = old
      ? "Yesterday’s run. Today’s comes after it."
      : `${dayWords(day, today.reply)}. This try is ranked.`;
    return h("p.attempt", { class: { old } }, page.reply && today.reply && words);
  };
}

/** @param {string} day @param {P.DailyPage | null} today */
const dayWords = (day, today) =>
  today && today.day !== day ? "Yesterday’s board" : "Today’s board";

/** @param {P.DailyPage} page */
function attemptWords({ attempt, total, streak }) {
  const rank = attempt?.rank
    ? `You are number ${attempt.rank} of ${total}.`
    : attempt?.time_ms
      ? "Your time is not listed."
      : "";
  return [rank, streak > 0 && `Your streak is ${count(streak, "day")}.`].filter(Boolean).join(" ");
}

/**
 * Draws the button that shares a result. The text names no square, and no number of matches.
 * @param {P.DailyPage} page
 * @param {number | null} penaltyMs
 */
function shareButton({ day, attempt }, penaltyMs) {
  const streak = attempt?.streak ?? 0;
  const penalty =
    penaltyMs === null
      ? ""
      : penaltyMs
        ? ` (with ${penaltyMs / 1000} s of penalties)`
        : " (no mistakes)";
  const lines = [
    `Find Hidden Patterns · ${longDay(day)}`,
    typeof attempt?.time_ms === "number"
      ? `⏱️ ${stopwatch(attempt.time_ms, true)}${penalty}`
      : "🏳️ It beat me",
    streak > 1 && `🔥 ${streak} days running`,
    address(to("daily")),
  ];
  return button("Share", () => share(lines.filter(Boolean).join("\n"), "Result"), {
    look: ".primary",
    icon: "share",
  });
}

/** @param {P.Update} ending @param {AbortSignal} signal @returns {ResultPart} */
export function openDailyResult({ room, day, view }, signal) {
  const page = new Expected(ownPage(day, signal));
  const penaltyMs = view && "penalty_ms" in view ? view.penalty_ms : 0;
  const ranked = () => page.reply?.attempt?.room === room;
  return {
    note() {
      if (!page.reply) return "";
      return ranked() ? attemptWords(page.reply) : "Only your first attempt is ranked.";
    },
    drawButtons: () => [
      page.reply && ranked() && shareButton(page.reply, penaltyMs),
      button("Ranking", to("daily")),
    ],
  };
}

/** @param {AbortSignal} signal @returns {Screen} */
function openDaily(signal) {
  /** @type {Expected<P.DailyPage>} */
  const page = new Expected();
  /** @type {{ day: string | null, bots: boolean, start: number, limit: number }} */
  const filter = { day: null, bots: false, start: 0, limit: LISTED };
  /** @type {Expected<P.DailyPage>} */
  const today = new Expected();
  /** @type {Expected<number>} */
  const penaltyMs = new Expected();
  let shared = "";
  let timer = 0;

  /** @param {Partial<typeof filter>} changes */
  const load = (changes) => page.expect(request("daily", Object.assign(filter, changes), signal));

  /**
   * Fetches the day's page, again each minute and at midnight, so that a page left open offers the
   * new board.
   */
  async function refresh() {
    await Promise.all([load({}), today.expect(ownPage(null, signal))]);
    clearTimeout(timer);
    timer = setTimeout(refresh, Math.min(today.reply?.next_ms ?? Infinity, REFRESH_MS));
    const attempt = today.reply?.attempt;
    if (!attempt?.over || attempt.room === shared) return;
    shared = attempt.room;
    penaltyMs.reply = null;
    await penaltyMs.expect(penaltyOf(shared, signal));
  }
  whileOnline(refresh, signal);
  signal.addEventListener("abort", () => clearTimeout(timer));

  /** @param {string} day @param {number} days */
  const turn = (day, days) =>
    load({ start: 0, day: new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10) });

  return {
    title: () => "Daily",
    draw: () =>
      h(
        "div.narrow",
        drawRankingTabs("daily"),
        page.draw((reply) => [
          reply.day === today.reply?.day && drawToday(today.reply, penaltyMs),
          h(
            "div.filters",
            h(
              "div.days",
              iconButton("back", "The day before", () => turn(reply.day, -1)),
              h("h2", longDay(reply.day)),
              iconButton(
                "next",
                "The day after",
                () => turn(reply.day, 1),
                reply.day >= (today.reply?.day ?? ""),
              ),
            ),
            drawPeopleOrBots(filter.bots, load),
          ),
          drawStandings(
            ["Time"],
            reply.ranking.map(toRow),
            "Nobody has a time yet.",
            ownRow(reply, filter.bots),
          ),
          drawPager(filter.start, reply.total, (start) => load({ start })),
        ]),
        h(
          "p.aside",
          `This ranking is on honour, because a script can solve a board at once. Bots, and times
          that no person could make, are kept off the people’s list.`,
        ),
      ),
  };
}

/** @param {P.DailyTime} time */
const toRow = (time) => ({ ...time, cells: [stopwatch(time.time_ms, true)] });

/** @param {P.DailyPage} page @param {boolean} bots whose list it is */
function ownRow({ attempt }, bots) {
  const { player } = connection;
  if (player?.bot !== bots || !attempt?.rank || attempt.time_ms === null) return null;
  return toRow({ rank: attempt.rank, player, time_ms: attempt.time_ms });
}

/** @param {P.DailyPage} page @param {Expected<number>} penaltyMs */
function drawToday(page, penaltyMs) {
  const { attempt, next_ms } = page;
  // A run that is not today's first attempt, while today has none, began before midnight.
  const leftOver = !attempt && agenda.games.some(({ mode }) => mode === "daily");
  const headline = !attempt
    ? "Today’s board is waiting"
    : !attempt.over
      ? "Your run is still going"
      : attempt.time_ms === null
        ? `You ${endingWords(attempt.ending).you} today`
        : `Your time: ${stopwatch(attempt.time_ms, true)}`;
  return h(
    "section.card.today",
    { "aria-label": "Today" },
    h(
      "div",
      h("h2", headline),
      h(
        "p",
        attemptWords(page),
        leftOver && "Yesterday’s run is still going: finish it or give it up first.",
        attempt ? "" : " Your first attempt is the ranked one.",
        ` The next board comes in ${wait(next_ms)}.`,
      ),
    ),
    attempt?.over
      ? (penaltyMs.reply !== null || penaltyMs.problem) && shareButton(page, penaltyMs.reply)
      : button(
          attempt ? "Resume" : leftOver ? "Resume yesterday’s run" : "Play the Daily",
          to("play", "daily"),
          { look: ".primary" },
        ),
  );
}

addScreen("daily", openDaily);

addStylesheet(import.meta.resolve("./daily.css"));
