// Where this browser keeps its player's token: in its storage, and in a cookie that the server
// sets, because Safari erases the storage after a week without a visit.

import { recall, remember } from "../ui/preferences.js";

const PATIENCE_MS = 8000;

/** What this page last put in the cookie. */
let inCookie = "";
/** @type {string | null} */
let proposed = null;

/** @param {"GET" | "PUT" | "DELETE"} method */
const cookie = (method, headers = {}) =>
  fetch("account/cookie", {
    method,
    headers: { "Patternhall-Page": location.origin, ...headers },
    keepalive: true,
    signal: AbortSignal.timeout(PATIENCE_MS),
  });

/** The old one first: once that is refused, its replacement is sure to have been stored. */
export const storedTokens = () =>
  [recall("token"), recall("next-token")].filter((token) => token !== null);

/**
 * Yields each token that may be ours. Throws if the cookie cannot be read, as we may then have one.
 */
export async function* knownTokens() {
  const stored = storedTokens();
  yield* stored;
  const reply = await cookie("GET");
  if (reply.status === 429 || reply.status >= 500) throw new Error(reply.statusText);
  /** @type {string | null} */
  const token = reply.ok ? (await reply.json()).token : null;
  if (token && !stored.includes(token)) yield token;
}

/** @param {string} token */
export async function keepToken(token) {
  if (token === proposed) proposed = null; // Another tab may have stored it already.
  if (token !== recall("token")) {
    remember("token", token);
    remember("next-token", (proposed = null));
  }
  if (token === inCookie) return;
  const reply = await cookie("PUT", { Authorization: `Bearer ${token}` }).catch(() => null);
  if (reply?.ok) inCookie = token;
}

export async function forgetToken() {
  remember("token", null);
  remember("next-token", null);
  await cookie("DELETE").catch(() => null);
}

/**
 * Makes a replacement token. It is stored before the server hears of it, so that its reply may be
 * lost.
 */
export function proposeToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  proposed ??= Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  remember("next-token", proposed);
  return proposed;
}
