// The flag beside another player's name in a room. It is the first of a report's two taps.

/** @import * as P from "../protocol.js" */
import { reloadWhenPossible } from "../registry/on-demand.js";
import { addBesideSeats } from "../registry/sections.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection } from "../wire/connection.js";
import { viewingFile } from "../wire/site.js";

/** @param {P.Update} update @param {number} seat */
function flagButton(update, seat) {
  const player = update.seats[seat];
  const own = connection.player?.id ?? player?.id;
  if (viewingFile || !player || player.kind === "ai" || player.id === own) return null;
  const label = `Report or block ${player.name}`;
  const onclick = () =>
    import("./actions.js").then(
      (actions) => actions.openComplaint(player, update.room),
      () => reloadWhenPossible(),
    );
  return h(
    "button.flag",
    { type: "button", "aria-label": label, title: label, onclick },
    icon("flag"),
  );
}

addBesideSeats(flagButton);
addStylesheet(import.meta.resolve("./flag.css"));
