// The organiser's controls.

/** @import * as P from "../protocol.js" */
/** @import { Shown } from "./page.js" */
import { LEVELS, levelPicker, rungOf } from "../game/ladder.js";
import { button, iconButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { entrantTag } from "./words.js";

let wantedLevel = LEVELS[0];

/** @param {Shown} shown */
export function drawControls({ about, organising, rows, send }) {
  const { status, paused, entrants } = about;
  if (!organising || status === "over") return null;
  const waiting = status === "waiting";
  const open = waiting && entrants < about.capacity;
  const entered = [...rows.values()].filter((row) => row.status === "entered");
  const levels = LEVELS.filter((it) => open && !entered.some((row) => rungOf(row.level) === it));
  const level = levels.find((it) => it >= wantedLevel) ?? levels[0];

  async function end() {
    const text = waiting
      ? "It will not be played."
      : about.format === "race"
        ? "The race stops. Those who have finished keep their times."
        : "The standings stay as they are. Games that are under way will not count.";
    if (await ask("End the tournament?", text, "End it")) await send("end_tournament");
  }

  return h(
    "section.card.organising",
    { "aria-label": "Organiser’s controls" },
    h(
      "div.buttons",
      waiting &&
        button("Start", () => send("start_tournament"), {
          look: ".primary",
          icon: "play",
          off: entrants < 2,
        }),
      (!waiting || about.starts_at) &&
        button(paused ? "Resume" : "Pause", () => send("pause_tournament", { paused: !paused }), {
          icon: paused ? "play" : "pause",
          look: paused ? ".primary" : "",
        }),
      button("End", end, { look: ".danger", icon: "flag" }),
    ),
    levels.length > 0 &&
      h(
        "div.buttons",
        levelPicker("The AI’s level", level, (chosen) => (wantedLevel = chosen), levels),
        button("Add the AI", () => send("enter", { level: `${level}` }), { icon: "plus" }),
      ),
    waiting &&
      entrants < 2 &&
      h("p.aside", "It needs two entrants. Share the link, or add the AI."),
  );
}

/** @param {Shown} shown @param {P.TournamentStanding} row */
export function drawRemove({ me, send }, row) {
  async function remove() {
    const text = [
      entrantTag(row),
      row.level ? " gets no more games." : " gets no more games, and cannot enter again.",
    ];
    if (await ask("Remove this entrant?", text, "Remove"))
      await send("remove_entrant", { player: row.player.id });
  }
  return (
    row.player.id !== me &&
    row.status !== "removed" &&
    iconButton("cross", `Remove ${row.player.name}`, remove)
  );
}
