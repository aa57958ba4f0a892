// What every page does for notifications: it tells the server whether it is in view, and fetches
// the rest once they are switched on or would first help.

import { isSlow } from "../agenda/games.js";
import { agenda, onChange } from "../agenda/store.js";
import { go } from "../registry/routes.js";
import { recall } from "../ui/preferences.js";
import { connection, listen, request } from "../wire/connection.js";

function tellView() {
  if (connection.state !== "online") return;
  request("in_view", { visible: !document.hidden }).catch(() => {}); // The next change tells again.
}

/** Whether the player now waits for something that may come when they have left. */
export const wouldHelp = () =>
  agenda.games.some((game) => (game.status === "waiting" ? !game.timed : isSlow(game))) ||
  agenda.tournaments.some(({ status, starts_ms }) => status === "waiting" && starts_ms !== null);

listen("welcome", () => document.hidden && tellView());
document.addEventListener("visibilitychange", tellView);
navigator.serviceWorker?.addEventListener("message", ({ data }) => go(data.screen));
navigator.serviceWorker?.startMessages();

onChange(() => {
  if (recall("push") || (wouldHelp() && !recall("push-offered"))) void import("./controls.js");
});
