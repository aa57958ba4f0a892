// Start times, between the form's `datetime-local` field and the protocol.

const MINUTE_MS = 60_000;

/** Writes a moment in this device's zone, as the field does. @param {Date} date */
export const inField = (date) =>
  new Date(+date - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);

/** A full hour that is not too soon. */
export const soon = () => `${inField(new Date(Date.now() + 90 * MINUTE_MS)).slice(0, 13)}:00`;

/**
 * The same weekday and local time a week on, whatever the clocks do meanwhile. If that has passed,
 * it is the first such time that has not.
 * @param {string} moment ISO 8601
 */
export function weekOn(moment) {
  for (let weeks = 1; ; weeks += 1) {
    const date = new Date(moment);
    date.setDate(date.getDate() + 7 * weeks);
    if (+date > Date.now()) return inField(date);
  }
}

/** Adds the offset that this device's zone has on that day. @param {string} field */
export function withOffset(field) {
  const date = new Date(field);
  const ahead = -date.getTimezoneOffset();
  const offset = new Date(Math.abs(ahead) * MINUTE_MS).toISOString().slice(11, 16);
  return `${inField(date)}:00${ahead < 0 ? "-" : "+"}${offset}`;
}
