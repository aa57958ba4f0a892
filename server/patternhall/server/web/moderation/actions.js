// What a player can do about another: report them, or block them.

/** @import * as P from "../protocol.js" */
/** @import { Expected } from "../ui/expected.js" */
import { to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { ask, dismissDialogs } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { addStylesheet, stylesheetsLoaded } from "../ui/stylesheets.js";
import { isModerator } from "../wire/bulletin.js";
import { connection, request } from "../wire/connection.js";
import { keepFresh, outdate } from "../wire/fresh.js";

/** @typedef {{ id: string, name: string }} Someone */

/** @type {Record<P.Report["reason"], string>} */
export const REASONS = {
  name: "Offensive name",
  cheating: "Cheating",
  stalling: "Stalling",
  other: "Something else",
};

/** @type {Expected<P.Replies["blocks"]> | undefined} */
let blocks;

/** Those whom we have blocked, the latest first. Nothing is asked until a screen needs them. */
export function blockedPlayers() {
  blocks ??= keepFresh(() => request("blocks", {}), new AbortController().signal);
  return blocks.reply?.players ?? [];
}

/** A name for a sentence. @param {Someone} player */
export const named = (player) => `\u2068${player.name}\u2069`;

/** @param {Someone} player */
export function blockButton(player, look = "") {
  const undo = blockedPlayers().some(({ id }) => id === player.id);
  const done = undo ? "You can meet NAME again." : "You will not be paired with NAME.";
  function press() {
    dismissDialogs();
    return request(undo ? "unblock" : "block", { player: player.id }).then(() => {
      outdate();
      notify(done.replace("NAME", () => named(player)));
    }, report);
  }
  return button(undo ? "Unblock" : "Block", press, { look });
}

/** One more tap sends the report. @param {Someone} player @param {string} [room] */
export async function openComplaint(player, room) {
  await stylesheetsLoaded();
  /** @param {P.Report["reason"]} reason */
  function send(reason) {
    dismissDialogs();
    const thank = () => notify("Thank you. The moderators have your report.");
    return request("report", { player: player.id, reason, room }).then(thank, report);
  }
  const reasons = /** @type {P.Report["reason"][]} */ (Object.keys(REASONS));
  await ask(`Report ${named(player)}`, [
    h(
      "div.reasons",
      reasons.map((reason) => button(REASONS[reason], () => send(reason))),
    ),
    room &&
      h(
        "div.setting",
        h("small", "Or never be paired with them. They are not told."),
        blockButton(player, ".small"),
      ),
    room && isModerator() && button("Moderate", moderatePage(player), { icon: "shield" }),
  ]);
}

/** @param {Someone} player */
export const moderatePage = (player) => to("moderate", "players", player.id);

/** The buttons for a player's page. @param {Someone} player */
export function playerActions(player) {
  return (
    player.id !== connection.player?.id && [
      button("Report", () => openComplaint(player), { icon: "flag" }),
      blockButton(player),
      isModerator() && button("Moderate", moderatePage(player), { icon: "shield" }),
    ]
  );
}

addStylesheet(import.meta.resolve("./moderation.css"));
