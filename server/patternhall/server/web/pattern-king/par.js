// High Score's par, and being led through the line of play that reaches it.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { capital, count } from "../ui/format.js";
import { report } from "../ui/notices.js";
import { recall, remember } from "../ui/preferences.js";
import { request } from "../wire/connection.js";
import { actionWords } from "./remarks.js";

const FOLLOW = "Restart and follow the line";

/** @param {Room<P.KingUpdate>} room @param {string} title @param {string} yes */
export async function mayAssist({ update }, title, yes) {
  const text = "The game will be marked as assisted, in its result and in your history.";
  return update.assisted || update.status === "over" || ask(title, text, yes);
}

/**
 * @param {Room<P.KingUpdate>} room
 * @param {() => void} found called when the line has come
 * @param {AbortSignal} signal
 */
export function openPar(room, found, signal) {
  const { room: code } = room.update;
  /** @type {P.ParFound | "solving" | "failed" | null} */
  let par = null;
  // The prompts that the line's first action and its next one answer, or 0. They are kept in the
  // browser, so that the line outlasts a visit to another page.
  const [keptFor, ...kept] = recall("line")?.split(" ") ?? [];
  let [first, next] = keptFor === code ? kept.map(Number) : [0, 0];

  const line = () => (typeof par === "object" && par?.line) || null;
  const prompt = () => room.update.prompt?.number;
  const action = () => (prompt() === next ? line()?.[next - first] : undefined);

  /** @param {number} from @param {number} to */
  function keep(from, to) {
    [first, next] = [from, to];
    remember("line", first ? `${code} ${first} ${next}` : null);
  }

  function changed() {
    const { seat, view, events } = room.update;
    if (room.replaying) return;
    if (view?.par_open && !par && seat !== null) void solve(first > 0);
    if (first && first !== prompt() && events.some(({ type }) => type === "restarted")) keep(0, 0);
  }

  /** @param {boolean} withLine */
  async function solve(withLine) {
    const before = typeof par === "object" ? par : null;
    par = before ?? "solving";
    try {
      par = await request("par", { room: code, line: withLine }, signal);
      found();
    } catch (error) {
      par = before ?? "failed";
      report(error);
    }
  }

  async function showLine() {
    if (!line() && (await mayAssist(room, "See the line?", "Show the line"))) await solve(true);
    if (typeof par !== "object" || !par?.line) return;
    const steps = par.line.map((step, at) =>
      h("li", { class: { now: action() && at === next - first } }, capital(actionWords(step))),
    );
    const list = h("ol.line", { tabindex: 0, "aria-label": "Moves" }, steps);
    const title = `Par’s line: ${count(par.score, "point")} in ${count(steps.length, "move")}`;
    if (await ask(title, list, room.offers("restart") ? FOLLOW : undefined)) follow();
  }

  function follow() {
    const start = (prompt() ?? 0) + 1;
    keep(start, start);
    room.act({ type: "restart" });
  }

  room.watch(changed, signal);
  changed();

  return {
    found: () => par,
    /** What the line does next, while this attempt is on it. */
    action,
    /** Why the line leads no further, just after it has stopped. */
    words() {
      const steps = line();
      if (!first || !steps) return "";
      if (next - first === steps.length)
        return prompt() === next ? "That was the last move of par’s line." : "";
      return prompt() === next + 1 ? "That was not par’s move, so its line ends here." : "";
    },
    /** Tells the line what the player chose. @param {P.Action} chosen */
    played(chosen) {
      const wanted = action();
      if (wanted && actionWords(wanted) === actionWords(chosen)) keep(first, next + 1);
    },
    drawButton() {
      if (par === "failed") return button("Find par", () => solve(first > 0), { look: ".small" });
      const known = par !== null && par !== "solving";
      return known && button("Show par’s line", showLine, { look: ".small", icon: "eye" });
    },
  };
}
