// The organiser's controls.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Shown } from "./follow.js" */
import { LEVELS, levelPicker, rungOf } from "../game/ladder.js";
import { to } from "../registry/routes.js";
import { button, iconButton, toggle } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, localTime, wait } from "../ui/format.js";
import { entrantTag } from "./words.js";

let wantedLevel = LEVELS[0];

/** @param {Shown} shown */
export function drawControls(shown) {
  const { about, organising, correcting } = shown;
  if (!correcting) return null;
  const { tournament, status } = about;
  const over = status === "over";
  return h(
    "section.card.organising",
    { "aria-label": organising ? "Organiser’s controls" : "Moderator’s controls" },
    organising && !over && drawRunning(shown),
    h(
      "div.buttons",
      organising &&
        button("Repeat", to("new-tournament", tournament), {
          look: over ? ".small.primary" : ".small",
          icon: "again",
        }),
      !over &&
        button("Edit", to("edit-tournament", tournament), { look: ".small", icon: "pencil" }),
      button("Projector", to("display", tournament), { look: ".small", icon: "eye" }),
    ),
    organising &&
      status === "waiting" &&
      about.entrants + shown.applicants.length < 2 &&
      h("p.aside", "It needs two entrants. Share the link, or add the AI."),
  );
}

/** Starting, pausing and ending it, and adding the AI. @param {Shown} shown */
function drawRunning({ about, applicants, next_ms, rows, send }) {
  const { status, paused, entrants } = about;
  const waiting = status === "waiting";
  const open = waiting && entrants < about.capacity;
  const entered = [...rows.values()].filter((row) => row.status === "entered");
  const levels = LEVELS.filter((it) => open && !entered.some((row) => rungOf(row.level) === it));
  const level = levels.find((it) => it >= wantedLevel) ?? levels[0];

  async function start() {
    const early = about.starts_at && !!next_ms;
    const doubts = [
      early &&
        `It is set for ${localTime(about.starts_at ?? "")}, in ${wait(next_ms)}. Not everyone may be here yet. `,
      applicants.length > 0 && `You have yet to answer ${count(applicants.length, "applicant")}.`,
    ].filter(Boolean);
    if (!doubts.length || (await ask(early ? "Start early?" : "Start now?", doubts, "Start now")))
      await send("start_tournament");
  }

  async function end() {
    const text = waiting
      ? "It will not be played."
      : about.format === "race"
        ? "The race stops. Those who have finished keep their times."
        : "The standings stay as they are. Games that are under way will not count.";
    if (await ask("End the tournament?", text, "End it")) await send("end_tournament");
  }

  return [
    h(
      "div.buttons",
      waiting &&
        button("Start", start, {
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
  ];
}

/** @param {Shown} shown @param {P.TournamentStanding} row */
export function drawRemove(shown, row) {
  const text = [
    entrantTag(row),
    row.level ? " gets no more games." : " gets no more games, and cannot enter again.",
  ];
  const remove = () => askToRemove(shown, row.player, "Remove this entrant?", text, "Remove");
  return (
    row.player.id !== shown.me &&
    row.status !== "removed" &&
    iconButton("cross", `Remove ${row.player.name}`, remove)
  );
}

/**
 * @param {Shown} shown
 * @param {P.Player} player an entrant or an applicant
 * @param {string} title
 * @param {Child} text
 * @param {string} yes
 */
export async function askToRemove({ rows, send }, player, title, text, yes) {
  let same_address = false;
  const flood = !rows.get(player.id)?.level && [
    toggle("And everyone else from the same network", false, (on) => (same_address = on)),
    h(
      "p.aside.under",
      "That clears a flood of made-up players. A whole school or club can share one network, too. Those whom you admitted stay, and newcomers from there will need your approval.",
    ),
  ];
  if (await ask(title, h("div.form", h("p", text), flood), yes))
    await send("remove_entrant", { player: player.id, same_address });
}
