// Pattern King, as the catalogue knows it.

import { addGame } from "../catalogue.js";
import { to } from "../routes.js";
import { count } from "../ui/format.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { drawMosaic } from "./art.js";
import { openKing } from "./game.js";
import { drawKingHelp } from "./help.js";
import { openDuelOptions, optionWords } from "./options.js";
import { revealDuel } from "./reveal.js";
import { openReview } from "./review.js";
import { marksToggle } from "./settings.js";

for (const name of ["pages", "symbols", "king", "layout"]) {
  addStylesheet(import.meta.resolve(`./${name}.css`));
}

addGame({
  id: "pattern-king",
  name: "Pattern King",
  pitch: "Draft your goals, then lay tiles to complete them and to spoil your rival’s.",
  modes: {
    duel: {
      name: "Duel",
      about: "Head to head with the AI",
      seats: 2,
      takesTurns: true,
      givingUp: "Your opponent wins the game.",
      openOptions: openDuelOptions,
      hasReview: ({ view }) => view !== null && "last" in view && view.last !== null,
      openReview,
      reveal: revealDuel,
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
  drawHelp: drawKingHelp,
  firstGame: { label: "Try a duel against the easy AI", href: to("play", "duel", "easy") },
  openView: openKing,
  optionWords,
  isUntimed: (options) => !options.turn_seconds,
  drawSettings: () => marksToggle("Colour marks: a letter on each of Pattern King’s colours"),
});
