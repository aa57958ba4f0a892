// A game's events in words: shown, read out, sounded, and kept for a while.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { shortNames, who } from "../ui/names.js";
import { speak } from "../ui/notices.js";
import { play } from "../ui/sound.js";
import { listen } from "../wire/connection.js";
import { howLost } from "./verdict.js";

/** @typedef {{ text: string, tone?: "good" | "bad", seat?: number }} Remark */

const MAX_REMARKS = 5;

/**
 * @template {P.Update} Update
 * @param {Room<Update>} room
 * @param {(event: Update["events"][number], update: Update) => Remark | null} describe
 * @param {AbortSignal} signal
 * @param {(update: Update) => Update["events"]} [recap] the latest move, for one who missed it
 */
export function openCommentary(room, describe, signal, recap) {
  /** Newest first. @type {(Remark & { key: number })[]} */
  let remarks = [];
  /** All that the latest news brought, in order. @type {typeof remarks} */
  let latest = [];
  let count = 0;
  let interrupted = false;

  /** @param {Update} update */
  function note(update) {
    const fresh = update.events.flatMap(
      (event) => roomRemark(event, update, room.replaying) ?? describe(event, update) ?? [],
    );
    const keyed = fresh.map((remark) => ({ ...remark, key: ++count }));
    if (keyed.length || room.replaying) latest = keyed;
    remarks = [...keyed.toReversed(), ...remarks].slice(0, MAX_REMARKS);
    speak(fresh.map(({ text }) => text).join(" "));
    return fresh;
  }

  /** Starts afresh, because the server does not send again the events that a page has missed. */
  function catchUp() {
    [remarks, latest, interrupted] = [[], [], false];
    if (recap && !room.replaying) note({ ...room.update, events: recap(room.update) });
  }

  function changed() {
    if (interrupted && !room.replaying) return catchUp();
    const ours = note(room.update).find(({ tone, seat }) => tone && seat === room.update.seat);
    if (ours?.tone && !room.replaying) play(ours.tone);
  }

  catchUp();
  room.watch(changed, signal);
  listen("welcome", () => (interrupted = true), signal);

  return {
    latest: () => latest.length > 0 && latest.map((remark) => [drawRemark(remark), " "]),
    drawLog: () =>
      remarks.length > 0 &&
      !room.replaying &&
      h(
        "ol.log",
        { "aria-label": "Latest moves" },
        remarks.map((remark) => h("li", { key: remark.key }, drawRemark(remark))),
      ),
  };
}

/**
 * Tells of what can happen in any game.
 * @param {P.Update["events"][number]} event
 * @param {P.Update} update
 * @param {boolean} replaying
 * @returns {Remark | null}
 */
function roomRemark(event, update, replaying) {
  if (event.type === "forfeited") return forfeit(event, update);
  if (!replaying) return null;
  if (event.type === "started") return { text: "The game begins." };
  return event.type === "resumed" ? { text: "Play goes on after the server had stopped." } : null;
}

/** @param {P.Forfeited} event @param {P.Update} update @returns {Remark | null} */
function forfeit({ seat, reason }, update) {
  if (reason === "aborted") return null;
  return { text: `${who(update, seat)} ${howLost(update.result?.endings?.[seat] ?? reason)}.` };
}

/** @param {Remark & { key: number }} remark */
function drawRemark({ text, tone, key }) {
  return h(
    "span.remark",
    { key, class: { [tone ?? "plain"]: true } },
    tone && icon(tone === "good" ? "check" : "cross"),
    shortNames(text),
  );
}
