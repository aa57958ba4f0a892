// How a game ended, and what can be done next.

/** @import { ResultPart } from "../catalogue.js" */
/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
import { MODES } from "../catalogue.js";
import { verdict } from "../game/verdict.js";
import { recall } from "../preferences.js";
import { go, to } from "../routes.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { signed } from "../ui/format.js";
import { notify, report, speak } from "../ui/notices.js";
import { save } from "../ui/share.js";
import { play } from "../ui/sound.js";
import { request } from "../wire/connection.js";
import { rematches } from "./waiting.js";

/** @param {Room} room @param {AbortSignal} signal */
export function openResult(room, signal) {
  /** What the mode adds. @type {ResultPart | undefined} */
  let part;
  /** @type {Expected<P.HistoryPage>} */
  const history = new Expected();
  let over = false;

  function changed() {
    const { result, seat, mode, rated, events } = room.update;
    if (over || !result) return;
    over = true;
    if (seat !== null) part = MODES[mode].openResult?.(room.update, signal);
    if (seat !== null && rated) void history.expect(request("history", {}, signal));
    if (events.some(({ type }) => type === "game_over")) {
      speak(Object.values(verdict(room.update, result)).join(". "));
      play("over");
    }
  }
  room.watch(changed, signal);
  changed();

  function drawNext() {
    const { room: code, mode, seat, rematch } = room.update;
    const look = ".primary";
    const again = () =>
      request("rematch", { room: code }, signal).then((next) => {
        rematches.add(next.room);
        go(to("room", next.room));
      }, report);
    if (seat === null)
      return rematch && button("Watch the rematch", to("watch", rematch), { look });
    if (part) return part.drawButtons();
    if (MODES[mode].seats === 1) return button("New game", to("play", mode), { look });
    return button(rematch ? "Join the rematch" : "Rematch", again, { look, icon: "again" });
  }

  return function drawResult() {
    const { result, room: code, mode, seat, assisted, rematch } = room.update;
    if (!result) return null;
    const { headline, detail } = verdict(room.update, result);
    const change = history.reply?.games.find((game) => game.room === code)?.rating_change;
    const notes = [
      detail,
      part?.note(),
      typeof change === "number" && `Rating ${signed(change)}.`,
      assisted && "Assisted.",
      rematch && "A rematch is on offer.",
    ];
    return h(
      "section.status.result",
      { "aria-label": "Result", class: { won: seat !== null && result.winners.includes(seat) } },
      h(
        "div.words",
        h("h2", headline),
        h("p", { "aria-live": "polite" }, notes.filter(Boolean).join(" ")),
      ),
      h(
        "div.buttons",
        drawNext(),
        button("Replay", to("replay", code)),
        MODES[mode].hasReview?.(room.update) && button("Review", to("review", code)),
      ),
    );
  };
}

/** A link would not do: a record that is not open to all needs the token. @param {string} code */
export function recordButton(code) {
  async function download() {
    const headers = { Authorization: `Bearer ${recall("token")}` };
    const reply = await fetch(`records/${encodeURIComponent(code)}`, { headers }).catch(() => null);
    if (reply?.ok) save(await reply.blob(), `patternhall-${code}.json`);
    else notify("The record could not be fetched. Try again in a moment.", true);
  }
  return button("Download the record", download, { look: ".small", icon: "download" });
}
