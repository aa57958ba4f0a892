// The move that is advised in a running game: by a hint, or by par's line.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
/** @import { Selection } from "./selection.js" */
import { button } from "../ui/controls.js";
import { redraw } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { request } from "../wire/connection.js";
import { mayAssist, openPar } from "./par.js";

/** @param {Room<P.KingUpdate>} room @param {Selection} selection @param {AbortSignal} signal */
export function openAdvice(room, selection, signal) {
  /** @type {{ prompt: number, action: P.Action, source: string } | null} */
  let advice = null;
  let thinking = false;
  const par = openPar(room, followLine, signal);
  room.watch(followLine, signal);

  const current = () => (advice?.prompt === room.update.prompt?.number ? advice : null);

  function followLine() {
    const [{ prompt }, action] = [room.update, par.action()];
    if (prompt && action && !current()) advise(prompt.number, action, "Par’s line");
  }

  /** @param {number} prompt @param {P.Action} action @param {string} source */
  function advise(prompt, action, source) {
    advice = { prompt, action, source };
    if (current()) selection.adopt(action);
  }

  function hintsOffered() {
    const { seat, seats, status } = room.update;
    return (
      seat !== null &&
      status === "playing" &&
      seats.every((other, at) => at === seat || other?.kind === "ai")
    );
  }

  const mayHint = () =>
    hintsOffered() && selection.open && room.update.prompt !== null && !thinking;

  async function hint() {
    // The AI does not know the order of the cards, so its hint would only lead off par's line.
    if (mayHint() && par.action()) {
      advice = null;
      scrollTo(0, 0);
      return followLine();
    }
    if (!mayHint() || !(await mayAssist(room, "Take a hint?", "Show a hint"))) return;
    thinking = true;
    // On a phone the button is below the fold, and the hint comes above it.
    scrollTo(0, 0);
    redraw();
    await request("hint", { room: room.update.room }, signal).then(
      ({ prompt, action }) => par.action() || advise(prompt, action, "Hint"),
      report,
    );
    thinking = false;
  }

  return {
    par,
    hint,
    current,
    /** The advice, as long as the selection is the one that it made. */
    selected() {
      const now = current();
      return now && selection.holds(now.action) ? now : null;
    },
    words: () => (thinking ? "Thinking of a hint…" : par.words()),
    drawButton: () =>
      hintsOffered() &&
      button("Hint", hint, { look: ".small", icon: "bulb", off: !mayHint(), shortcut: "H" }),
  };
}
