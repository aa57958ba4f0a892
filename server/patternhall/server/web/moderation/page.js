// The moderators' page. The server checks the role again on each request.

/** @import { Screen } from "../registry/routes.js" */
/** @import { Child } from "../ui/dom.js" */
import { addScreen, to } from "../registry/routes.js";
import { tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capital } from "../ui/format.js";
import { drawProblem, openMissing } from "../ui/problem.js";
import { isModerator } from "../wire/bulletin.js";
import { openActivity } from "./activity.js";
import { openInvitation } from "./invitation.js";
import { openBans, openLog, openReports } from "./lists.js";
import { openPlayers } from "./players.js";
import { openServer } from "./server.js";

/** @type {Record<string, (signal: AbortSignal, ...parts: string[]) => () => Child>} */
const TABS = {
  reports: openReports,
  players: openPlayers,
  bans: openBans,
  server: openServer,
  log: openLog,
  activity: openActivity,
};

/** @param {AbortSignal} signal @param {string[]} parts @returns {Screen} */
function openModerate(signal, tab = "reports", ...parts) {
  if (tab === "invitation") return openInvitation(signal, parts[0]);
  if (!Object.hasOwn(TABS, tab)) return openMissing();
  const pages = Object.keys(TABS).map((name) => ({
    label: capital(name),
    href: to("moderate", name),
    current: name === tab,
  }));
  /** @type {(() => Child) | undefined} */
  let drawTab;

  function draw() {
    if (!isModerator()) return drawProblem("For moderators", "The host chooses who they are.");
    drawTab ??= TABS[tab](signal, ...parts);
    return h("div.narrow.moderate", h("h1", "Moderate"), tabs("Moderate", pages), drawTab());
  }
  return { title: () => "Moderate", draw };
}

addScreen("moderate", openModerate);
