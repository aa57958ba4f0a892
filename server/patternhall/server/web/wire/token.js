// Where this browser keeps its player's token: in its storage, and in a cookie that the server
// sets, because Safari erases the storage after a week without a visit.
// A token that gives way to another is kept as a spare: the server may only have lost sight of it.

import { recall, remember } from "../ui/preferences.js";

const PATIENCE_MS = 8000;
const MAX_SPARES = 8;
/** With a spare of any other shape, the server would refuse the whole cookie. */
const TOKEN = /^[\w-]{32,128}$/;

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

/** The tokens that were set aside, the latest first. */
export const spareTokens = () => recall("spare-tokens")?.match(/\S+/g) ?? [];

/** @param {string[]} tokens */
function keepSpares(tokens) {
  const spares = [...new Set(tokens)].filter(
    (token) => TOKEN.test(token) && token !== recall("token"),
  );
  // The oldest stay too, or a few starts on empty folders would push out the real player.
  spares.splice(MAX_SPARES / 2, spares.length - MAX_SPARES);
  remember("spare-tokens", spares.join(" ") || null);
}

/**
 * Yields each token that may be ours. Throws if the cookie cannot be read, as we may then have one.
 */
export async function* knownTokens() {
  const stored = storedTokens();
  yield* stored;
  const reply = await cookie("GET");
  if (reply.status === 429 || reply.status >= 500) throw new Error(reply.statusText);
  /** @type {string | null} */
  const joined = reply.ok ? (await reply.json()).token : null;
  const others = [...(joined?.split(".") ?? []), ...spareTokens()];
  keepSpares(others.filter((token) => !stored.includes(token)));
  yield* spareTokens();
}

/** Goes by this token from now on. @param {string} token */
export function keepToken(token) {
  if (token === proposed) proposed = null; // Another tab may have stored it already.
  if (token !== recall("token")) {
    const former = token === recall("next-token") ? [] : storedTokens();
    remember("token", token);
    remember("next-token", (proposed = null));
    keepSpares([...former, ...spareTokens()]);
  }
  return fillCookie();
}

/** @param {string} token */
export function forgetSpare(token) {
  keepSpares(spareTokens().filter((spare) => spare !== token));
  return fillCookie();
}

async function fillCookie() {
  const joined = [recall("token"), ...spareTokens()].filter(Boolean).join(".");
  if (joined === inCookie) return;
  const reply = await cookie("PUT", { Authorization: `Bearer ${joined}` }).catch(() => null);
  if (reply?.ok) inCookie = joined;
}

/** Makes a secret that will do as a token. */
export function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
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
  proposed ??= newSecret();
  remember("next-token", proposed);
  return proposed;
}
