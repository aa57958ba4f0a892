// What moderation adds to every screen: the pinned announcement, and a moderator's way in.

import { addBanner, addToShell } from "../registry/sections.js";
import { withLinks } from "../site/links.js";
import { iconButton, navLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { recall, remember } from "../ui/preferences.js";
import { bulletin, isModerator } from "../wire/bulletin.js";

function drawPinned() {
  const { pinned } = bulletin;
  return (
    pinned !== null &&
    pinned !== recall("dismissed") &&
    h(
      "div.banner",
      h("p", h("strong", "Pinned: "), h("bdi", withLinks(pinned))),
      iconButton("cross", "Dismiss the pinned announcement", () => remember("dismissed", pinned)),
    )
  );
}

addBanner(drawPinned);
addToShell("nav", () => isModerator() && navLink("shield", "Moderate", "moderate"));
