// Starts the client, and opens the screen that the address names.

/** @import { Screen } from "./routes.js" */
import { applyPreferences, preferences } from "./preferences.js";
import { here } from "./routes.js";
import { openCreate } from "./screens/create.js";
import { openDaily } from "./screens/daily.js";
import { openHelp } from "./screens/help.js";
import { openHome } from "./screens/home.js";
import { openLink } from "./screens/link.js";
import { openLobby } from "./screens/lobby.js";
import { openMissing } from "./screens/problem.js";
import { openProfile } from "./screens/profile.js";
import { openQueue } from "./screens/queue.js";
import { openQuickstart } from "./screens/quickstart.js";
import { openRankings } from "./screens/rankings.js";
import { openReplay } from "./screens/replay.js";
import { openRoom } from "./screens/room.js";
import { drawShell, hearAnnouncements, tabTitle } from "./shell.js";
import { dismissDialogs } from "./ui/dialog.js";
import { onRedraw, redraw, render } from "./ui/dom.js";
import { focus } from "./ui/keys.js";
import { connect, hangUp, turnedAway, wake } from "./wire/connection.js";
import { followRooms } from "./wire/tables.js";

/** @type {Record<string, (signal: AbortSignal, ...parts: string[]) => Screen>} */
const SCREENS = {
  "": openHome,
  play: openQuickstart,
  create: openCreate,
  queue: openQueue,
  lobby: openLobby,
  room: (signal, room) => openRoom(signal, "join", room),
  watch: (signal, room) => openRoom(signal, "watch", room),
  replay: (signal, room) => openReplay(signal, room, false),
  review: (signal, room) => openReplay(signal, room, true),
  daily: openDaily,
  rankings: openRankings,
  help: openHelp,
  me: openProfile,
  link: openLink,
};

let visit = new AbortController();
let visits = 0;
let opened = "";
/** @type {Screen} */
let screen;

function openScreen() {
  visit.abort();
  visit = new AbortController();
  visits += 1;
  opened = location.hash;
  dismissDialogs();
  const [name, ...parts] = here();
  screen = (Object.hasOwn(SCREENS, name) ? SCREENS[name] : openMissing)(visit.signal, ...parts);
  draw();
}

function draw() {
  render(/** @type {Element} */ (document.getElementById("page")), drawShell(screen, visits));
  const title = tabTitle(screen);
  if (document.title !== title) document.title = title;
}

/** @param {KeyboardEvent} event */
function pressed(event) {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const taken = event.defaultPrevented || document.querySelector("dialog");
  if (modified || taken || (event.key.length === 1 && !preferences.shortcuts)) return;
  screen.key?.(event);
  redraw();
}

addEventListener("hashchange", () => {
  // Quick changes each send an event, all after the last change. One quickstart is one room.
  if (location.hash === opened) return;
  openScreen();
  scrollTo(0, 0);
  focus("main");
});
addEventListener("keydown", pressed);
addEventListener("offline", hangUp);
addEventListener("online", wake);
document.addEventListener("visibilitychange", () => document.hidden || wake());
// A tab that was signed out because another tab replaced the token can go on with the new one.
addEventListener("storage", ({ key, newValue }) => {
  if (key === "patternhall.token" && newValue && turnedAway()) connect();
});

applyPreferences();
onRedraw(draw);
followRooms();
hearAnnouncements();
connect();
openScreen();
