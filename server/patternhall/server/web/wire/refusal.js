// The server's `error`, reworded for a player where it speaks to a programmer.

/** @import * as P from "../protocol.js" */
import { capital, wait } from "../ui/format.js";

const RETRY_MS = 500;

/** @type {Partial<Record<P.ErrorCode, string>>} */
const PLAIN = {
  bad_token: "That code is wrong, used or too old. Check it, or get a new one.",
  no_room: "There is no such room. Check the code, or ask for a new link.",
  room_full: "Every seat in that room is taken.",
  not_seated: "You have no seat in this game.",
  stale: "Too late: the game had already moved on.",
  unavailable: "The server cannot do that just now. Try again in a moment.",
  unknown_type: "This server does not offer that.",
};

export class Refusal extends Error {
  /** @param {Omit<P.Error, "type">} error */
  constructor(error) {
    super(PLAIN[error.code] ?? sentence(error));
    this.code = error.code;
    this.applied = error.applied ?? false;
    /** Whether the same request may well succeed after `retryMs`. */
    this.passing = error.code === "unavailable" || error.code === "limit";
    this.retryMs = error.retry_ms ?? RETRY_MS;
  }
}

/** @param {Omit<P.Error, "type">} error */
function sentence({ message: original, reason, retry_ms }) {
  const message = reason ?? original;
  const text = `${capital(message).replaceAll("`", "").replace(/\.$/, "")}.`;
  const namesWait = /\b(wait|again)\b/.test(message);
  const waitHelps = !reason || /\btry again\b/.test(original);
  return retry_ms && waitHelps && !namesWait ? `${text} Try again in ${wait(retry_ms)}.` : text;
}
