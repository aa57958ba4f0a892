// Where a player stands on each mode's ladder of AI levels, and the control that picks a level.

/** @import * as P from "../protocol.js" */
import { h } from "../ui/dom.js";
import { range } from "../ui/format.js";
import { recall, remember } from "../ui/preferences.js";

export const LEVELS = range(8).map((at) => at + 1);

/** @type {Record<string, number | undefined>} */
const NAMED = { easy: 1, normal: 4, hard: 8 };
const LOSSES_TO_DROP = 2;

/** A level's number, however it is spelt, or 0 if it is not on the ladder. @param {string | null | undefined} level */
export const rungOf = (level) =>
  LEVELS.find((it) => it === (NAMED[level ?? ""] ?? Number(level))) ?? 0;

/** The level to play next. @param {string} mode */
export const levelIn = (mode) => rungOf(recall(`level.${mode}`)) || LEVELS[0];

/** @param {string} mode @param {number} level */
export const setLevel = (mode, level) => remember(`level.${mode}`, `${level}`);

/**
 * @param {string} label
 * @param {number} chosen
 * @param {(level: number) => void} choose
 * @param {number[]} [levels]
 */
export function levelPicker(label, chosen, choose, levels = LEVELS) {
  return h(
    "select.levels",
    { "aria-label": label, value: `${chosen}`, onchange: (e) => choose(Number(e.target.value)) },
    levels.map((level) => h("option", { key: level, value: `${level}` }, `Level ${level}`)),
  );
}

/** The level of a player's only rival, or 0 if the game is not on the ladder. @param {P.Update} update */
function rivalLevel({ seat, seats, tournament }) {
  if (seat === null || seats.length !== 2 || tournament) return 0;
  return rungOf(seats[1 - seat]?.level);
}

/** The rooms of the latest losses in a row at one level. @param {string} mode @param {number} level */
function lossesAt(mode, level) {
  const [at, ...rooms] = recall(`losses.${mode}`)?.split(" ") ?? [];
  return Number(at) === level ? rooms : [];
}

/** The level that a finished game suggests instead of its own, or 0. @param {P.Update} ending */
export function suggestedLevel(ending) {
  const { mode, room, seat, result } = ending;
  const level = rivalLevel(ending);
  if (!level || !result) return 0;
  const won = result.winners.length === 1 && result.winners[0] === seat;
  const sinking = lossesAt(mode, level).indexOf(room) === LOSSES_TO_DROP - 1;
  return rungOf(`${won ? level + 1 : sinking ? level - 1 : 0}`);
}

/** Moves the player on the ladder. Call it once, as a game ends. @param {P.Update} ending */
export function climb(ending) {
  const { mode, room, seat, result } = ending;
  const level = rivalLevel(ending);
  if (!level || !result) return;
  const lost = result.winners.length > 0 && !result.winners.some((winner) => winner === seat);
  const earlier = lossesAt(mode, level).filter((other) => other !== room);
  const losses = lost ? [...earlier, room] : [];
  remember(`losses.${mode}`, [level, ...losses.slice(-LOSSES_TO_DROP)].join(" "));
  setLevel(mode, suggestedLevel(ending) || level);
}
