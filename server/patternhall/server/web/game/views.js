// Which view draws a room, by its mode. Live play and replays share them.

/** @import * as P from "../protocol.js" */
/** @import { Table } from "../wire/table.js" */
import { openRun } from "../arrows/run.js";
import { openShow } from "../arrows/show.js";
import { openKing } from "../king/game.js";

/** @param {Table} table of a known mode, past its waiting @param {AbortSignal} signal */
export function openGameView(table, signal) {
  const { game, mode } = table.update;
  if (game === "pattern-king") return openKing(/** @type {Table<P.KingUpdate>} */ (table), signal);
  return mode === "show"
    ? openShow(/** @type {Table<P.ShowUpdate>} */ (table), signal)
    : openRun(/** @type {Table<P.RunUpdate>} */ (table), signal);
}
