// Putting a game right, and the list of what was put right.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Shown } from "./follow.js" */
import { card, choice, iconButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { localTime } from "../ui/format.js";
import { nameInText, nameTag } from "../ui/names.js";
import { notify } from "../ui/notices.js";
import { entrantTag, seatOf } from "./words.js";

/** The games of a pairing that count. @param {P.TournamentPairing} pairing */
export const counted = (pairing) => pairing.rooms.filter((room) => !pairing.void?.includes(room));

/** @param {Shown} shown @param {P.TournamentPairing} pairing */
export function drawCorrect({ about, correcting, rows, send }, pairing) {
  const rooms = counted(pairing);
  if (!correcting || !rooms.length) return null;
  const race = about.format === "race";
  const names = race ? [] : pairing.players.map((id) => nameInText(seatOf(rows.get(id))));

  async function correct() {
    let room = rooms[rooms.length - 1];
    let outcome = race ? "replay" : "";
    /** @type {[string, string][]} */
    const outcomes = [
      [pairing.players[0], `${names[0]} won`],
      [pairing.players[1], `${names[1]} won`],
      ["draw", "It was a draw"],
      ["replay", "They play it again"],
    ];
    /** @type {[string, string][]} */
    const games = rooms.map((code, index) => [code, `${index + 1}`]);
    const form = h(
      "div.form.correction",
      games.length > 1 && choice("Game", games, room, (chosen) => (room = chosen)),
      race
        ? h("p", "Its times are void, and everyone runs a new board.")
        : h(
            "div.outcomes",
            choice("What counts", outcomes, outcome, (chosen) => (outcome = chosen)),
          ),
      h(
        "p.aside",
        pairing.live && "A game that is still on is stopped. ",
        "Everyone sees that you made the correction. Ratings do not change.",
      ),
    );
    if (!(await ask(race ? "Run the race again?" : "Correct this game", form, "Correct it")))
      return;
    if (outcome === "replay") await send("replay_pairing", { room });
    else if (outcome)
      await send("set_result", { room, winner: outcome === "draw" ? null : outcome });
    else notify("Nothing has changed, because you did not choose what counts.");
  }

  return iconButton("pencil", `Correct ${race ? "the race" : names.join(" against ")}`, correct);
}

/** @param {Shown} shown */
export function drawCorrections(shown) {
  const items = shown.corrections.map((it) =>
    h("li", h("p", nameTag(it.by), " ", deed(shown, it), "."), h("small", localTime(it.at))),
  );
  return items.length > 0 && card("Corrections", h("ul.corrections", items.toReversed()));
}

/** @param {Shown} shown @param {P.Correction} correction @returns {Child} */
function deed({ about, rows }, { kind, round, players, winner }) {
  if (kind === "edit") return "changed the tournament’s details";
  if (about.format === "race") return "had the race run again";
  const [one, other] = players.map((id) => entrantTag(rows.get(id)));
  const game = [one, " against ", other, ` in round ${round}`];
  if (kind === "replay") return ["had ", game, " played again"];
  return ["set ", game, winner ? [" to a win for ", entrantTag(rows.get(winner))] : " to a draw"];
}
