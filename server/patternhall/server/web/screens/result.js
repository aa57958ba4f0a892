// How a game ended, and what can be done next.

/** @import * as P from "../protocol.js" */
/** @import { Table } from "../wire/table.js" */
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
import { attemptWords, shareButton } from "./daily.js";
import { rematches } from "./waiting.js";

/** @param {Table} table @param {AbortSignal} signal */
export function openResult(table, signal) {
  /** @type {Expected<P.DailyPage>} */
  const daily = new Expected();
  /** @type {Expected<P.HistoryPage>} */
  const history = new Expected();
  let over = false;

  function changed() {
    const { result, seat, day, rated, events } = table.update;
    if (over || !result) return;
    over = true;
    if (seat !== null && day) void daily.expect(request("daily", { day }, signal));
    if (seat !== null && rated) void history.expect(request("history", {}, signal));
    if (events.some(({ type }) => type === "game_over")) {
      speak(Object.values(verdict(table.update, result)).join(". "));
      play("over");
    }
  }
  table.watch(changed, signal);
  changed();

  function drawNext() {
    const { room, mode, seat, rematch, view } = table.update;
    const look = ".primary";
    const again = () =>
      request("rematch", { room }, signal).then((next) => {
        rematches.add(next.room);
        go(to("room", next.room));
      }, report);
    if (seat === null)
      return rematch && button("Watch the rematch", to("watch", rematch), { look });
    if (mode === "daily") {
      const ranked = daily.reply?.attempt?.room === room && daily.reply;
      const penaltyMs = view && "penalty_ms" in view ? view.penalty_ms : 0;
      return [ranked && shareButton(ranked, penaltyMs), button("Ranking", to("daily"))];
    }
    if (MODES[mode].seats === 1) return button("New game", to("play", mode), { look });
    return button(rematch ? "Join the rematch" : "Rematch", again, { look, icon: "again" });
  }

  return function drawResult() {
    const { result, room, mode, seat, assisted, rematch, view } = table.update;
    if (!result) return null;
    const { headline, detail } = verdict(table.update, result);
    const change = history.reply?.games.find((game) => game.room === room)?.rating_change;
    const notes = [
      detail,
      daily.reply &&
        (daily.reply.attempt?.room === room
          ? attemptWords(daily.reply)
          : "Only your first attempt is ranked."),
      typeof change === "number" && `Rating ${signed(change)}.`,
      assisted && "Assisted.",
      rematch && "A rematch is on offer.",
    ];
    const placed = view && "last" in view && view.last !== null;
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
        button("Replay", to("replay", room)),
        mode === "duel" && placed && button("Review", to("review", room)),
      ),
    );
  };
}

/** A link would not do: a record that is not open to all needs the token. @param {string} room */
export function recordButton(room) {
  async function download() {
    const headers = { Authorization: `Bearer ${recall("token")}` };
    const reply = await fetch(`/records/${encodeURIComponent(room)}`, { headers }).catch(
      () => null,
    );
    if (reply?.ok) save(await reply.blob(), `patternhall-${room}.json`);
    else notify("The record could not be fetched. Try again in a moment.", true);
  }
  return button("Download the record", download, { look: ".small", icon: "download" });
}
