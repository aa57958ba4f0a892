// Help from the AI in a running game: a hint, and High Score's par with its line of play.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
/** @import { Selection } from "./selection.js" */
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { capital } from "../ui/format.js";
import { report, speak } from "../ui/notices.js";
import { request } from "../wire/connection.js";
import { actionWords } from "./remarks.js";

/** @param {Room<P.KingUpdate>} room @param {Selection} selection @param {AbortSignal} signal */
export function openAdvice(room, selection, signal) {
  const { room: code } = room.update;
  /** @type {{ prompt: number, action: P.Action, source: string } | null} */
  let advice = null;
  let thinking = false;
  /** @type {P.ParFound | "solving" | "failed" | null} */
  let par = null;
  /**
   * How many actions of the par line this attempt has followed, or null once it has left it.
   * @type {number | null}
   */
  let followed = null;

  const view = () => /** @type {P.KingView} */ (room.update.view);
  const line = () => (typeof par === "object" && par?.line) || null;
  const current = () => (advice?.prompt === room.update.prompt?.number ? advice : null);

  function changed() {
    const { seat, events } = room.update;
    if (view().par_open && !par && seat !== null && !room.replaying) void solve(false);
    if (events.some(({ type }) => type === "restarted")) followed = 0;
    followLine();
  }

  function followLine() {
    const { prompt } = room.update;
    const action = followed === null ? null : line()?.[followed];
    if (prompt && action && !current() && !room.outbox.length)
      advise(prompt.number, action, "Par line");
  }

  /** @param {number} prompt @param {P.Action} action @param {string} source */
  function advise(prompt, action, source) {
    advice = { prompt, action, source };
    if (!current()) return;
    selection.adopt(action);
    speak(words());
  }

  function words() {
    const now = current();
    if (thinking) return "Thinking of a hint…";
    return now ? `${now.source}: ${actionWords(now.action)}.` : "";
  }

  /** @param {string} title @param {string} yes */
  async function mayAssist(title, yes) {
    const { assisted, status } = room.update;
    return assisted || status === "over" || ask(title, "The game will be marked as assisted.", yes);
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
    if (!mayHint() || !(await mayAssist("Take a hint?", "Show a hint"))) return;
    thinking = true;
    redraw();
    await request("hint", { room: code }, signal).then(({ prompt, action }) => {
      thinking = false;
      advise(prompt, action, "Hint");
    }, report);
    thinking = false;
  }

  /** @param {boolean} withLine */
  async function solve(withLine) {
    if (withLine && !(await mayAssist("See the line?", "Show the line"))) return;
    const before = par;
    if (!withLine) par = "solving";
    try {
      par = await request("par", { room: code, line: withLine }, signal);
      followLine();
    } catch (error) {
      par = withLine ? before : "failed";
      report(error);
    }
  }

  function drawLine() {
    const actions = line();
    if (par === "failed") return button("Find par", () => solve(false), { look: ".small" });
    if (!actions)
      return (
        par &&
        par !== "solving" &&
        button("Show par’s line", () => solve(true), { look: ".small", icon: "eye" })
      );
    return h(
      "details.line",
      h(
        "summary",
        room.update.status === "over" ? "Par’s line" : "Par’s line: restart to be led through it",
      ),
      h(
        "ol",
        actions.map((action, at) =>
          h("li", { class: { now: at === followed } }, capital(actionWords(action))),
        ),
      ),
    );
  }

  room.watch(changed, signal);
  changed();

  return {
    hint,
    words,
    drawLine,
    action: () => current()?.action,
    par: () => par,
    drawButton: () =>
      hintsOffered() &&
      button("Hint", hint, { look: ".small", icon: "bulb", off: !mayHint(), shortcut: "H" }),
    /** Tells the par line what the player chose. @param {P.Action} action */
    played(action) {
      const wanted = followed === null ? null : line()?.[followed];
      followed =
        followed !== null && wanted && actionWords(wanted) === actionWords(action)
          ? followed + 1
          : null;
    },
  };
}
