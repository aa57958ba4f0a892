// The host's announcement, as a banner on every screen.

import { addToShell, isOverBoard } from "../registry/sections.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { listen } from "../wire/connection.js";
import { withLinks } from "./links.js";

let announcement = "";

function drawAnnouncement() {
  return h(
    "div.banner.announcement",
    { class: { call: isOverBoard(), news: isOverBoard() } },
    h("p", h("strong", "From the host: "), h("bdi", withLinks(announcement))),
    iconButton("cross", "Dismiss the announcement", () => (announcement = "")),
  );
}

listen("announcement", ({ text }) => (announcement = text));
addToShell("banners", () => announcement && drawAnnouncement());
