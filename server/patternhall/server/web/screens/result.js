// How a game ended, and what can be done next.

/** @import * as P from "../protocol.js" */
/** @import { ResultPart } from "../registry/catalogue.js" */
/** @import { Room } from "../wire/room.js" */
import { drawNextGame } from "../agenda/slow-games.js";
import { mayStartClock } from "../agenda/second-clock.js";
import { climb, suggestedLevel } from "../game/ladder.js";
import { verdict, whyUnrated } from "../game/verdict.js";
import { MODES, isTimed } from "../registry/catalogue.js";
import { go, to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { signed } from "../ui/format.js";
import { focus } from "../ui/keys.js";
import { notify, report, speak } from "../ui/notices.js";
import { recall } from "../ui/preferences.js";
import { save, share } from "../ui/share.js";
import { play } from "../ui/sound.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { request } from "../wire/connection.js";
import { createRoom } from "../wire/rooms.js";
import { linkTo, viewingFile } from "../wire/site.js";
import { openRematch } from "./rematch.js";

/** @param {Room} room @param {AbortSignal} signal */
export function openResult(room, signal) {
  /** What the mode adds. @type {ResultPart | undefined} */
  let part;
  /** @type {Expected<P.HistoryPage>} */
  const history = new Expected();
  const rematch = openRematch(room, signal);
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
      climb(room.update);
      // The button that ended the game may lie far below the result.
      scrollTo(0, 0);
      setTimeout(() => focus(".result"));
    }
  }
  room.watch(changed, signal);
  changed();

  function drawNext() {
    const { mode, seat, tournament } = room.update;
    if (tournament)
      return button("Back to the tournament", to("tournament", tournament), { look: ".primary" });
    if (part) return part.drawButtons();
    const level = suggestedLevel(room.update);
    if (level) return [levelButton(room.update, level, signal), rematch.drawButton("")];
    return seat !== null && MODES[mode].seats === 1
      ? button("New game", to("play", mode), { look: ".primary" })
      : rematch.drawButton();
  }

  return function drawResult() {
    const { result, room: code, mode, seat, assisted } = room.update;
    if (!result) return null;
    const { headline, detail } = verdict(room.update, result);
    const kept = history.reply?.games.find((game) => game.room === code);
    const change = kept?.rating_change;
    const notes = [
      part?.note(),
      typeof change === "number" && `Rating ${signed(change)}.`,
      // The daily limit and an outage are judged as the game ends, and only the history tells.
      seat !== null &&
        whyUnrated(kept?.unrated ? { ...room.update, unrated: kept.unrated } : room.update),
      assisted && "Assisted.",
      suggestedLevel(room.update) === 2 && MODES[mode].aboveFirstLevel,
      rematch.note(),
    ];
    return h(
      "section.result",
      { "aria-label": "Result", tabindex: -1 },
      // The focus comes here, past the status line that shows these words.
      h("div.unseen", h("h2", headline), h("p", detail)),
      h(
        "div.buttons",
        drawNext(),
        drawNextGame(room.update, ""),
        button("Replay", to("replay", code)),
        MODES[mode].hasReview?.(room.update) && button("Review", to("review", code)),
        !part && shareButton(room.update),
      ),
      // Notes may come late, and must not move the buttons.
      h("p", { "aria-live": "polite" }, notes.filter(Boolean).join(" ")),
    );
  };
}

/**
 * Draws the button for the same game, with the same options, against another level of the AI.
 * @param {P.Update} ending
 * @param {number} level
 * @param {AbortSignal} signal
 */
function levelButton({ game, mode, options }, level, signal) {
  const room = { game, mode, options, seats: ["me", `ai:${level}`] };
  async function start() {
    if (isTimed(room) && !(await mayStartClock("alone"))) return;
    await createRoom(room, signal).then((code) => go(to("room", code)), report);
  }
  return button(`Play level ${level}`, start, { look: ".primary" });
}

/** Shares the link to a finished game's replay. @param {P.Update} ending */
export function shareButton({ room, day }, look = "") {
  if (viewingFile) return null;
  const link = linkTo("replay", room);
  const text = day ? `${link} (it opens once that day’s board is over)` : link;
  return button("Share", () => share(text, "Link"), { look, icon: "share" });
}

/**
 * Draws the button that saves a game's record. A link would not do: a record that is not open to
 * all needs the token.
 * @param {string} code
 */
export function recordButton(code) {
  async function download() {
    const headers = { Authorization: `Bearer ${recall("token")}` };
    const reply = await fetch(`records/${encodeURIComponent(code)}`, { headers }).catch(() => null);
    if (reply?.ok) save(await reply.blob(), `patternhall-${code}.json`);
    else notify("The record could not be fetched. Try again in a moment.", true);
  }
  return button("Download the record", download, { look: ".small", icon: "download" });
}

addStylesheet(import.meta.resolve("./result.css"));
