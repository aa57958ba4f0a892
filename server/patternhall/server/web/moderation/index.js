// What moderation adds to every screen: the pinned announcement, and a moderator's way in.

import { here } from "../registry/routes.js";
import { addToShell } from "../registry/sections.js";
import { withLinks } from "../site/links.js";
import { iconButton, navLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { recall, remember } from "../ui/preferences.js";
import { bulletin, isModerator } from "../wire/bulletin.js";
import { roomOf } from "../wire/rooms.js";

function drawPinned() {
  const { pinned } = bulletin;
  return (
    pinned !== null &&
    // It would push a phone's board off the screen.
    roomOf(here()[1] ?? "")?.update.status !== "playing" &&
    pinned !== recall("dismissed") &&
    h(
      "div.banner",
      h("p", h("strong", "Pinned: "), h("bdi", withLinks(pinned))),
      iconButton("cross", "Dismiss the pinned announcement", () => remember("dismissed", pinned)),
    )
  );
}

addToShell("banners", drawPinned);
addToShell("nav", () => isModerator() && navLink("shield", "Moderate", "moderate"));
