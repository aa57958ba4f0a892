// What surrounds every screen: the header, the state of the line, the host's word, and the way
// back to a game that is going on elsewhere.

/** @import { Screen } from "./routes.js" */
/** @import { IconName } from "./ui/icons.js" */
import { MODES } from "./catalogue.js";
import { preferences, setPreference } from "./preferences.js";
import { here, to } from "./routes.js";
import { button, iconButton } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { capital } from "./ui/format.js";
import { icon } from "./ui/icons.js";
import { drawNotices } from "./ui/notices.js";
import { connect, connection, listen, turnedAway } from "./wire/connection.js";
import { isOurTurn, tableOf, tables, tablesElsewhere } from "./wire/tables.js";

const TROUBLE = {
  connecting: "",
  online: "",
  offline: "The connection is lost. Reconnecting…",
  restarting: "The server is restarting. Your games are safe, and go on in a moment…",
  crowded: "The server cannot take you just now. Trying again…",
  "signed out": "You were signed out: this player’s token was replaced, or the player was deleted.",
  banned: "The host has banned this player.",
};

let announcement = "";

export function hearAnnouncements() {
  listen("announcement", ({ text }) => (announcement = text));
}

/** @param {Screen} screen */
export function tabTitle(screen) {
  const ours = [...tables.values()].some(({ update }) => isOurTurn(update));
  return [ours && "● Your turn", screen.title(), "Patternhall"].filter(Boolean).join(" · ");
}

/**
 * @param {Screen} screen
 * @param {number} visit changes with the screen, so that no state of the last stays
 */
export function drawShell(screen, visit) {
  return [
    h(
      "header.masthead",
      h("a.brand", { href: to() }, h("img", { src: "/static/icon.svg", alt: "" }), "Patternhall"),
      drawNavigation(),
      h("div.trouble", { role: "alert" }, drawTrouble()),
    ),
    h(
      "aside.banners",
      { "aria-label": "News", "aria-live": "polite" },
      announcement && drawAnnouncement(),
      drawReminder(screen),
    ),
    h("main", { key: visit, tabindex: -1, class: { wide: screen.wide } }, screen.draw()),
    drawNotices(),
  ];
}

function drawNavigation() {
  const [screen, room = ""] = here();
  const game = tableOf(room)?.update.game;
  /** @param {IconName} name @param {string} label @param {string[]} parts */
  const link = (name, label, ...parts) =>
    h(
      "a",
      { href: to(...parts), "aria-current": parts[0] === screen ? "page" : null },
      icon(name),
      h("bdi", label),
    );
  return h(
    "nav",
    { "aria-label": "Site" },
    link("trophy", "Rankings", "rankings"),
    link("help", "How to play", "help", ...(game ? [game] : [])),
    link("person", connection.player?.name ?? "You", "me"),
    iconButton(preferences.sound ? "sound" : "muted", preferences.sound ? "Mute" : "Unmute", () =>
      setPreference("sound", !preferences.sound),
    ),
    iconButton("moon", "Switch between light and dark", switchTheme),
  );
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other =
    (preferences.theme === "auto" ? system : preferences.theme) === "dark" ? "light" : "dark";
  setPreference("theme", other === system ? "auto" : other);
}

function drawTrouble() {
  const { state, reason } = connection;
  const explained = state === "crowded" || state === "banned";
  return (
    TROUBLE[state] &&
    h(
      "p",
      !turnedAway() && h("span.spinner"),
      h("span", TROUBLE[state], explained && ` ${capital(reason)}`),
      state === "signed out" && button("Continue", connect, { look: ".small" }),
    )
  );
}

function drawAnnouncement() {
  return h(
    "div.banner",
    h("p", h("strong", "From the host: "), h("bdi", announcement)),
    iconButton("cross", "Dismiss the announcement", () => (announcement = "")),
  );
}

/** One at most, the most pressing, because it takes room from the board. @param {Screen} screen */
function drawReminder(screen) {
  const updates = tablesElsewhere().map((table) => table.update);
  const update =
    updates.find(isOurTurn) ??
    updates.findLast(({ status }) => status === "playing" || !screen.wide);
  if (!update) return null;
  const urgent = isOurTurn(update);
  const state = urgent
    ? "Your turn"
    : update.status === "waiting"
      ? "Waiting for players"
      : "Still running";
  return h(
    "a.banner",
    { key: update.room, href: to("room", update.room), class: { urgent } },
    h("p", h("strong", `${state}: `), MODES[update.mode]?.name ?? update.mode),
    h("span.go", "Return", icon("next")),
  );
}
