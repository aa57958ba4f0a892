// Starts the client, and opens the screen that the address names.

/** @import { Screen } from "./registry/routes.js" */
import "./games.js";
import "./features.js";
import { agendaKnown } from "./agenda/store.js";
import { loadScreen, onDemand, openWhenLoaded } from "./registry/on-demand.js";
import { applyPreferences, preferences } from "./ui/preferences.js";
import { here, screenNamed } from "./registry/routes.js";
import { openMissing } from "./ui/problem.js";
import { drawShell, tabTitle } from "./screens/shell.js";
import { dismissDialogs } from "./ui/dialog.js";
import { onRedraw, redraw, render } from "./ui/dom.js";
import { focus } from "./ui/keys.js";
import { stylesheetsLoaded } from "./ui/stylesheets.js";
import { guardInput } from "./ui/taps.js";
import { connect, hangUp, turnedAway, wake } from "./wire/connection.js";
import { followRooms } from "./wire/rooms.js";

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
  const { signal } = visit;
  screen = openWhenLoaded(name, signal, () => (screenNamed(name) ?? openMissing)(signal, ...parts));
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

// A game that these start must not spend its clock on fetching its board.
onDemand(["play", "create", "queue", "tournament", "player"], () => loadScreen("room"));

applyPreferences();
await stylesheetsLoaded();

addEventListener("hashchange", () => {
  // Quick changes each send an event, all after the last change. One quickstart is one room.
  if (location.hash === opened) return;
  openScreen();
  scrollTo(0, 0);
  focus("main");
});
guardInput();
addEventListener("keydown", pressed);
addEventListener("offline", hangUp);
addEventListener("online", wake);
document.addEventListener("visibilitychange", () => document.hidden || wake());
// A tab that was signed out can go on with the token that another tab has got since.
addEventListener("storage", ({ key, newValue }) => {
  if (key === "patternhall.token" && newValue && turnedAway()) connect();
  // A tab that stayed the old player could overwrite or erase the new one's token.
  if (key === "patternhall.signed-in-at") hangUp();
});

onRedraw(draw);
followRooms();
connect();
openScreen();
// Most visits lead to a game, so its files are fetched once the first screen has what it needs.
// If that fails, the screen that needs them loads the page again.
agendaKnown.then(() => loadScreen("play")).catch(() => {});
