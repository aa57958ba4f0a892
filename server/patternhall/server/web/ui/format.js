// Numbers, times and lists in words.

/** Writes a time as `2:05`, or with tenths `2:05.3`. @param {number} ms */
export function stopwatch(ms, tenths = false) {
  const seconds = Math.floor(ms / 1000);
  const whole = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return tenths ? `${whole}.${Math.floor((ms % 1000) / 100)}` : whole;
}

/** A wait, rounded up to its largest unit. @param {number} ms */
export function wait(ms) {
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  if (seconds < 90) return count(seconds, "second");
  const minutes = Math.ceil(seconds / 60);
  if (minutes < 90) return count(minutes, "minute");
  const hours = Math.ceil(minutes / 60);
  return hours <= 48 ? count(hours, "hour") : count(Math.round(hours / 24), "day");
}

/** A time that has passed, rounded down to its largest unit. @param {number} ms */
export function elapsed(ms) {
  const [minutes, hours, days] = [60_000, 3_600_000, 86_400_000].map((unit) =>
    Math.floor(ms / unit),
  );
  if (days) return count(days, "day");
  return hours ? count(hours, "hour") : minutes ? count(minutes, "minute") : "a moment";
}

/** @param {number} amount @param {string} noun */
export const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** Writes a score with a true minus sign. @param {number} points */
export const score = (points) => String(points).replace("-", "−");

/** @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : score(points));

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string[]} words @param {"conjunction" | "disjunction"} [type] */
export const listed = (words, type) => new Intl.ListFormat("en-GB", { type }).format(words);

/** A day of the Daily, which is the same everywhere. @param {string} day YYYY-MM-DD */
export function longDay(day) {
  return new Date(day).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
}

/** @param {string} moment ISO 8601 */
export function localTime(moment) {
  return new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** 0, 1, … up to but without `length`. @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string | undefined>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd" };

/** `1st`, `12th`, `22nd`. @param {number} place */
export const ordinal = (place) => `${place}${SUFFIXES[ORDINALS.select(place)] ?? "th"}`;

/** Names the first few, and counts the rest. @param {string[]} names */
export const fewListed = (names) =>
  listed(names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} others`] : names);
