// Find Hidden Patterns, as the catalogue knows it.

import { addGame } from "../registry/catalogue.js";
import { BOARD_SCREENS, fetchedFor } from "../registry/on-demand.js";
import { to } from "../registry/routes.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { drawBlock } from "./board.js";
import { turnedTargetsToggle } from "./settings.js";
import { drawStreakBadge, drawStreakStat } from "./streak.js";
import { raceOutcome, raceVerdict, runVerdict } from "./verdicts.js";

const daily = fetchedFor(["daily", ...BOARD_SCREENS], () => import("./daily.js"));
const help = fetchedFor(["help"], () => import("./help.js"));
const lesson = fetchedFor(["learn"], () => import("./lesson.js"));
const reveal = fetchedFor(["replay", "review"], () => import("./reveal.js"));
const run = fetchedFor(BOARD_SCREENS, () => import("./run.js"));
const show = fetchedFor(BOARD_SCREENS, () => import("./show.js"));

const ART = drawBlock(["SWNESWNWES", "ENNSWESWNW", "WENWNWSSEN", "NSEESWNEWS"], "Arrows", [
  { square: "B2", kind: "side-0" },
  { square: "B7", kind: "side-1" },
]);

addStylesheet(import.meta.resolve("./board.css"));
addStylesheet(import.meta.resolve("./home.css"));

addGame({
  id: "hidden-patterns",
  name: "Find Hidden Patterns",
  pitch: "Spot a block of four arrows, however it is rotated, before your rival does.",
  modes: {
    show: {
      name: "Head to head",
      about: "Six rounds, in turns, with the AI",
      seats: 2,
      takesTurns: true,
      aboveFirstLevel: "From level 2, a turn lasts 10 seconds and not 20.",
      givingUp: "Your opponent wins the game.",
      reveal: (steps) => reveal().revealShow(steps),
    },
    daily: {
      name: "Daily",
      about: "One board for all, one ranked try",
      seats: 1,
      noSpectators: true,
      ranked: true,
      wouldCount: async (signal) => (await import("./daily.js")).isUnattempted(signal),
      givingUp:
        "You will see every match. If this is your first attempt today, it is the one that counts.",
      runsWithoutYou: true,
      reveal: (steps) => reveal().revealRun(steps),
      verdict: runVerdict,
      drawBadge: drawStreakBadge,
      openResult: (...given) => daily().openDailyResult(...given),
    },
    practice: {
      name: "Practice",
      about: "Three targets against the clock",
      seats: 1,
      givingUp: "Your run ends without a time.",
      runsWithoutYou: true,
      reveal: (steps) => reveal().revealRun(steps),
      verdict: runVerdict,
    },
    race: {
      name: "Race",
      about: "Two to 64, on one board",
      seats: 64,
      givingUp: "Your run ends without a time.",
      runsWithoutYou: true,
      reveal: (steps) => reveal().revealRun(steps),
      verdict: raceVerdict,
      outcome: raceOutcome,
    },
  },
  matchMode: "show",
  drawArt: () => ART,
  drawHelp: () => help().drawArrowsHelp(),
  lesson: () => lesson().lesson,
  firstGame: { label: "Try a practice board", href: to("play", "practice") },
  openView: (room, signal) =>
    room.update.mode === "show" ? show().openShow(room, signal) : run().openRun(room, signal),
  rankings: [{ label: "Daily", screen: "daily" }],
  drawStats: drawStreakStat,
  drawSettings: turnedTargetsToggle,
});
