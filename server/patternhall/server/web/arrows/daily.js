// The Daily's ranking, your streak, and a result to share that gives nothing away.

/** @import { ResultPart } from "../catalogue.js" */
/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../routes.js" */
import { addScreen, to } from "../routes.js";
import { drawRankingTabs, drawStandings } from "../screens/rankings.js";
import { button, choice, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count, longDay, stopwatch, wait } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { address, share } from "../ui/share.js";
import { request } from "../wire/connection.js";

const DAY_MS = 86_400_000;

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
 * It names no square, and no number of matches.
 * @param {P.DailyPage} page
 * @param {number | null} penaltyMs
 */
function shareButton({ day, attempt, streak }, penaltyMs) {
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

/** @param {P.ProfilePage} profile */
export const drawStreakBadge = ({ streak }) =>
  streak > 0 && h("span.streak", icon("flame"), count(streak, "day"));

/** @param {P.ProfilePage} profile */
export const drawStreakStat = ({ streak }) =>
  h("div", h("dt", "Daily streak"), h("dd", streak, h("small", streak === 1 ? "day" : "days")));

/** @param {P.Update} ending @param {AbortSignal} signal @returns {ResultPart} */
export function openDailyResult({ room, day, view }, signal) {
  const page = new Expected(request("daily", { day }, signal));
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
  /** @type {{ day: string | null, bots: boolean }} */
  const filter = { day: null, bots: false };
  /** The server's date, which the first reply gives. */
  let today = "";

  /** @param {Partial<typeof filter>} changes */
  async function load(changes) {
    await page.expect(request("daily", Object.assign(filter, changes), signal));
    today ||= page.reply?.day ?? "";
  }
  void load({});

  /** @param {string} day @param {number} days */
  const turn = (day, days) =>
    load({ day: new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10) });

  return {
    title: () => "Daily",
    draw: () =>
      h(
        "div.narrow",
        drawRankingTabs("daily"),
        page.draw((reply) => [
          reply.day === today && drawToday(reply),
          h(
            "div.filters",
            h(
              "div.days",
              iconButton("back", "The day before", () => turn(reply.day, -1)),
              h("h2", longDay(reply.day)),
              iconButton("next", "The day after", () => turn(reply.day, 1), reply.day >= today),
            ),
            choice(
              "Players",
              [
                [false, "People"],
                [true, "Bots"],
              ],
              filter.bots,
              (bots) => load({ bots }),
            ),
          ),
          drawStandings(
            ["Time"],
            reply.ranking.map((row) => ({ ...row, cells: [stopwatch(row.time_ms, true)] })),
            "Nobody has a time yet.",
          ),
        ]),
        h(
          "p.aside",
          `This ranking is on honour, because a script can solve a board at once. Bots, and times
          that no person could make, are kept off the people’s list.`,
        ),
      ),
  };
}

/** @param {P.DailyPage} page */
function drawToday(page) {
  const { attempt, next_ms } = page;
  const headline = !attempt
    ? "Today’s board is waiting"
    : !attempt.over
      ? "Your run is still going"
      : attempt.time_ms === null
        ? "You gave up today"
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
        attempt ? "" : " Your first attempt is the ranked one.",
        ` The next board comes in ${wait(next_ms)}.`,
      ),
    ),
    attempt?.over
      ? shareButton(page, null)
      : button(attempt ? "Resume" : "Play the Daily", to("play", "daily"), { look: ".primary" }),
  );
}

addScreen("daily", openDaily);
