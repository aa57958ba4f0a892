// Pattern King, as the catalogue knows it.

import { addGame } from "../registry/catalogue.js";
import { BOARD_SCREENS, fetchedFor } from "../registry/on-demand.js";
import { to } from "../registry/routes.js";
import { count } from "../ui/format.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { drawMosaic } from "./art.js";
import { openDuelOptions, optionWords } from "./options.js";
import { marksToggle } from "./settings.js";

const game = fetchedFor(BOARD_SCREENS, () => import("./game.js"));
const help = fetchedFor(["help"], () => import("./help.js"));
const lesson = fetchedFor(["learn"], () => import("./lesson.js"));
const reveal = fetchedFor(["replay", "review"], () => import("./reveal.js"));
const review = fetchedFor(["replay", "review"], () => import("./review.js"));

addStylesheet(import.meta.resolve("./home.css"));
addStylesheet(import.meta.resolve("./symbols.css"));

addGame({
  id: "pattern-king",
  name: "Pattern King",
  pitch: "Draft your goals, then lay tiles to complete them and to spoil your rival’s.",
  modes: {
    duel: {
      name: "Duel",
      about: "Six goals each, with the AI",
      seats: 2,
      takesTurns: true,
      givingUp: "Your opponent wins the game.",
      openOptions: openDuelOptions,
      hasReview: ({ view }) => view !== null && "last" in view && view.last !== null,
      openReview: (...given) => review().openReview(...given),
      reveal: (steps) => reveal().revealDuel(steps),
    },
    "high-score": {
      name: "High Score",
      about: "Twelve goals, on your own",
      seats: 1,
      verdict: (_game, { scores }) => ({
        headline: count(scores[0] ?? 0, "point"),
        detail: "The best attempt at this deal, and its board.",
      }),
    },
  },
  matchMode: "duel",
  drawArt: drawMosaic,
  drawHelp: () => help().drawKingHelp(),
  lesson: () => lesson().lesson,
  firstGame: { label: "Try a duel at level 1", href: to("play", "duel", "1") },
  openView: (room, signal) => game().openKing(room, signal),
  optionWords,
  isUntimed: (options) => !options.turn_seconds,
  drawSettings: () => marksToggle("Colour marks: a letter on each of Pattern King’s colours"),
});
