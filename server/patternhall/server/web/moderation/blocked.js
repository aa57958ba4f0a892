// The foot of your page: those whom you have blocked, and your id.

import { addSection } from "../registry/sections.js";
import { card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";
import { connection } from "../wire/connection.js";
import { blockButton, blockedPlayers } from "./actions.js";

function drawBlocked() {
  const rows = blockedPlayers().map((player) =>
    h("li.setting", { key: player.id }, nameTag(player), blockButton(player, ".small")),
  );
  return rows.length > 0 && card("Blocked players", h("ul.entries", rows));
}

const drawId = () => h("p.aside", "Your id is ", h("span.selectable", connection.player?.id));

addSection("profile", 45, () => drawBlocked);
addSection("profile", 90, () => drawId);
