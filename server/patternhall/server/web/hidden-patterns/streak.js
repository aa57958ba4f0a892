// The days running on which a player has solved the Daily.

/** @import * as P from "../protocol.js" */
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { icon } from "../ui/icons.js";

/** @param {P.ProfilePage} profile */
export const drawStreakBadge = ({ streak }) =>
  streak > 0 && h("span.streak", icon("flame"), count(streak, "day"));

/** @param {P.ProfilePage} profile */
export const drawStreakStat = ({ streak }) =>
  h("div", h("dt", "Daily streak"), h("dd", streak, h("small", streak === 1 ? "day" : "days")));
