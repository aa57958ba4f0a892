// What surrounds every screen: the header, the state of the connection, and banners.

/** @import { Screen } from "../registry/routes.js" */
import { titleAlert } from "../agenda/attention.js";
import { MODES } from "../registry/catalogue.js";
import { here, to } from "../registry/routes.js";
import { drawAdded } from "../registry/sections.js";
import { withLinks } from "../site/links.js";
import { button, iconButton, navLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capital } from "../ui/format.js";
import { drawNotices } from "../ui/notices.js";
import { preferences, setPreference } from "../ui/preferences.js";
import { connect, connection, turnedAway } from "../wire/connection.js";
import { roomOf, rooms } from "../wire/rooms.js";
import { site } from "../wire/site.js";

const ICON = import.meta.resolve("../icon.svg");
const TROUBLE = {
  connecting: "",
  online: "",
  offline: "The connection is lost. Reconnecting…",
  restarting: "The server is restarting.",
  crowded: "The server cannot take you just now. Trying again…",
  "wrong address": `This site is not set up to be played at ${location.origin}. Its host must add that to allowed_origins, which has ${site.origins.join(", ")}.`,
  "signed out": "You were signed out: this player’s token was replaced, or the player was deleted.",
  // The server says whether it is this player or their network, and why.
  banned: "You cannot play here just now.",
};

/** The screens that work for someone whom the server has turned away. */
const OPEN_TO_ALL = ["about", "help", "link"];

const isShutOut = () => turnedAway() && !OPEN_TO_ALL.includes(here()[0]);

/** @param {Screen} screen */
export function tabTitle(screen) {
  return [titleAlert(), !isShutOut() && screen.title(), site.name].filter(Boolean).join(" · ");
}

/**
 * @param {Screen} screen
 * @param {number} visit changes with the screen, so that no state of the last stays
 */
export function drawShell(screen, visit) {
  const footer = drawAdded("footer");
  return [
    h(
      "header.masthead",
      h(
        "a.brand",
        { href: to() },
        h("img", { src: ICON, alt: "" }),
        h("bdi", { class: { long: site.name.length > 12 } }, site.name),
      ),
      drawNavigation(),
      h("div.trouble", { role: "alert" }, drawTrouble()),
    ),
    h("aside.banners", { "aria-label": "News", "aria-live": "polite" }, drawAdded("banners")),
    h(
      "main",
      { key: visit, tabindex: -1, class: { wide: screen.wide && !isShutOut() } },
      drawScreen(screen),
    ),
    footer.some(Boolean) && h("footer.site-footer", footer),
    drawNotices(),
  ];
}

/** @param {Screen} screen */
function drawScreen(screen) {
  if (!isShutOut()) return screen.draw();
  return connection.state === "banned"
    ? h("div.lone", h("h1", "You cannot play"), h("p", "This page goes on by itself when you can."))
    : h(
        "div.lone",
        h("h1", "Signed out"),
        h("p", "Continue as a new guest, or sign in with a passkey or a code."),
        button("Sign in", to("link")),
      );
}

function drawNavigation() {
  const [, code = ""] = here();
  const game = roomOf(code)?.update.game;
  return h(
    "nav",
    { "aria-label": "Site" },
    drawAdded("nav"),
    navLink("trophy", "Rankings", "rankings"),
    navLink("help", "How to play", "help", ...(game ? [game] : [])),
    navLink("person", (!turnedAway() && connection.player?.name) || "You", "me"),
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

/** What an outage means for the player's games. */
function outageWords() {
  if (turnedAway()) return "";
  const timed = [...rooms.values()].some(
    ({ update }) => update.prompt && MODES[update.mode]?.runsWithoutYou,
  );
  if (connection.state === "restarting") return " Your games are safe, and go on in a moment…";
  return timed ? " Your finds are kept, but your clock runs on while the server does." : "";
}

function drawTrouble() {
  const { state, reason } = connection;
  const explained = state === "crowded" || state === "banned";
  return (
    TROUBLE[state] &&
    h(
      "p",
      !turnedAway() && state !== "wrong address" && h("span.spinner"),
      h("span", TROUBLE[state], outageWords(), explained && [" ", withLinks(capital(reason))]),
      state === "banned" &&
        site.contact &&
        h("span", "Contact: ", h("bdi", withLinks(site.contact))),
      state === "banned" && button("About", to("about"), { look: ".small" }),
      state === "signed out" && button("Continue", connect, { look: ".small" }),
    )
  );
}
