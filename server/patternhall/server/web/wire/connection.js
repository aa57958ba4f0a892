// The connection to the server: who we are on it, requests and their replies, and coming back after a
// break. A request waits for the connection, and is sent again if the connection breaks before its reply.

/** @import * as P from "../protocol.js" */
import { redraw } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { encode } from "./msgpack.js";
import { Refusal } from "./refusal.js";
import { site } from "./site.js";
import { LOST, openSocket } from "./socket.js";
import { keepToken, knownTokens, storedTokens } from "./token.js";

/**
 * @typedef {"connecting" | "online" | "offline" | "restarting" | "crowded" | "wrong address" | "signed out" | "banned"} State
 * @typedef {Exclude<P.ServerMessage, { type: "ok" | "error" }>} Push
 * @typedef {{ [Each in Push as Each["type"]]: Each } & { welcome: P.Welcome, "turned away": null }} News
 * @typedef {{ message: P.ClientMessage, settle(reply: P.Reply | P.Error): void }} Pending
 */

/** @type {Record<number, State>} */
const STATE_AFTER_CLOSE = {
  1012: "restarting",
  1013: "crowded",
  4001: "signed out",
  4003: "banned",
};
const HELLO_ID = 1;
const MAX_PENDING = 100;
const FIRST_RETRY_MS = 250;
// A restarted server waits 15 s for its players, so a retry must come well within that.
const LAST_RETRY_MS = 4000;
// So a player whose clock runs is back ahead of the crowd.
const LAST_HURRIED_RETRY_MS = 1000;
// Nothing tells a page that a ban has been lifted.
const BANNED_RETRY_MS = 20_000;

export const connection = {
  state: /** @type {State} */ ("connecting"),
  player: /** @type {P.Player | null} */ (null),
  /** The one that this connection goes by. */
  token: "",
  /** Why the server turned us away, if it said. */
  reason: "",
  /** When the server last said that it was restarting. */
  restartedAt: -1,
  /** Whether the player has a game with a clock. */
  hurried: false,
};

const news = new EventTarget();
/** @type {Map<number, Pending>} */
const pending = new Map();
/** @type {ReturnType<typeof openSocket> | null} */
let socket = null;
let lastId = HELLO_ID;
let retryMs = FIRST_RETRY_MS;
let retryTimer = 0;
/** The tokens that are left to try on this socket. */
let tokens = knownTokens();
let storedAtHello = "";

/**
 * Rejects with a Refusal. Once `signal` aborts, the promise never settles.
 * @template {keyof P.Requests} Type
 * @param {Type} type
 * @param {Omit<P.Requests[Type], "type">} fields
 * @param {AbortSignal} [signal]
 * @returns {Promise<P.Replies[Type]>}
 */
export function request(type, fields, signal) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return;
    if (pending.size >= MAX_PENDING) throw new Refusal({ code: "unavailable", message: "" });
    const id = ++lastId;
    const message = /** @type {P.ClientMessage} */ ({ type, id, ...fields });
    // The server would close the socket, and we would send it again on the next.
    if (encode(message).length > site.message_bytes) {
      throw new Refusal({ code: "malformed", message: "that text is far too long" });
    }
    const forget = () => pending.delete(id);
    signal?.addEventListener("abort", forget);
    pending.set(id, {
      message,
      settle(reply) {
        forget();
        signal?.removeEventListener("abort", forget);
        if (reply.type === "error") reject(new Refusal(reply));
        else resolve(/** @type {P.Replies[Type]} */ (reply));
        // The caller's own steps after the reply come first.
        setTimeout(redraw);
      },
    });
    if (connection.state === "online") socket?.send(message);
  });
}

/**
 * Ends a subscription, which a broken connection has ended anyway.
 * @param {P.Leave | P.LeaveLobby | P.LeaveOnline | P.UnfollowTournaments} message
 */
export function unsubscribe(message) {
  if (connection.state === "online") socket?.send(message);
}

/**
 * Hears each push of a type, until `signal` aborts. The page is drawn again after each.
 * @template {keyof News} Type
 * @param {Type} type
 * @param {(message: News[Type]) => void} listener
 * @param {AbortSignal} [signal]
 */
export function listen(type, listener, signal) {
  news.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}

/**
 * Runs now if the connection is up, and whenever it comes up.
 * @param {() => void} subscribe
 * @param {AbortSignal} [signal]
 */
export function whileOnline(subscribe, signal) {
  if (connection.state === "online") subscribe();
  listen("welcome", subscribe, signal);
}

export function connect() {
  if (socket) return;
  clearTimeout(retryTimer);
  socket = openSocket({ opened: sayHello, received, closed });
}

/**
 * Checks a connection that may have died while the device slept, and cuts short the wait for a new one.
 */
export function wake() {
  retryMs = FIRST_RETRY_MS;
  if (connection.state === "online") {
    socket?.probeAfterSleep();
  } else if (connection.state === "banned") {
    connect();
  } else if (!turnedAway()) {
    // An attempt that began before the sleep may never end.
    hangUp();
    connect();
  }
}

export const hangUp = () => socket?.drop(LOST);

export const turnedAway = () => connection.state === "signed out" || connection.state === "banned";

function sayHello() {
  tokens = knownTokens();
  [storedAtHello] = storedTokens();
  connection.token = "";
  void tryNextToken();
}

/**
 * Says hello with the next token. We become a new guest only when we are sure to have no token that
 * works.
 */
async function tryNextToken() {
  const asking = socket;
  const next = await tokens.next().catch(() => asking?.drop(LOST));
  if (!next || socket !== asking) return;
  if (next.done && connection.token) {
    notify("This server does not know the player saved here, so you are a new guest for now.");
  }
  connection.token = next.value ?? "";
  socket?.send({ type: "hello", id: HELLO_ID, token: next.value ?? null });
}

/** @param {P.ServerMessage} message */
function received(message) {
  if (message.type !== "ok" && message.type !== "error") {
    news.dispatchEvent(new CustomEvent(message.type, { detail: message }));
    redraw();
  } else if (message.id !== HELLO_ID) {
    pending.get(message.id ?? 0)?.settle(message);
  } else if (message.type === "error") {
    helloRefused(message);
  } else {
    welcomed(/** @type {P.Welcome} */ (message));
  }
}

/** @param {P.Welcome} welcome */
function welcomed(welcome) {
  connection.token = welcome.token;
  // Another tab may have stored a newer one since.
  if (storedTokens()[0] === storedAtHello) void keepToken(welcome.token);
  if (connection.player && connection.player.id !== welcome.player.id) {
    // Everything on the page belongs to the player that we were.
    location.reload();
    return;
  }
  Object.assign(connection, { state: "online", player: welcome.player, reason: "" });
  retryMs = FIRST_RETRY_MS;
  const unanswered = [...pending];
  // Rooms are joined again before any action in them is sent again.
  news.dispatchEvent(new CustomEvent("welcome", { detail: welcome }));
  for (const [id, { message }] of unanswered) if (pending.has(id)) socket?.send(message);
  redraw();
}

/** @param {P.Error} error */
function helloRefused(error) {
  if (error.code === "bad_token" && connection.token) {
    void tryNextToken();
  } else {
    retryMs = error.retry_ms ?? retryMs;
    socket?.drop(error.code === "forbidden" ? 4003 : 1013, new Refusal(error).message);
  }
}

/** @param {number} code @param {string} reason */
function closed(code, reason) {
  socket = null;
  const wasOnline = connection.state === "online";
  connection.state = stateAfter(code);
  if (wasOnline && connection.state === "restarting") connection.restartedAt = performance.now();
  connection.reason = reason;
  if (connection.state === "banned") retryMs = BANNED_RETRY_MS;
  if (connection.state !== "signed out") {
    // The spread keeps a restarted server from meeting all of its players in one instant.
    retryTimer = setTimeout(connect, retryMs * (1 + Math.random() / 4));
    retryMs = Math.min(2 * retryMs, connection.hurried ? LAST_HURRIED_RETRY_MS : LAST_RETRY_MS);
  }
  if (turnedAway()) news.dispatchEvent(new CustomEvent("turned away"));
  redraw();
}

/** @param {number} code @returns {State} */
function stateAfter(code) {
  const state = STATE_AFTER_CLOSE[code] ?? "offline";
  // This browser has replaced the token itself: in another tab, or with the reply lost.
  const replaced = storedTokens().some((token) => token !== connection.token);
  if (state === "signed out" && replaced) return "connecting";
  if (code !== LOST) return state;
  // A browser does not tell a page why its handshake was refused.
  const allowed = !site.origins.length || site.origins.includes(location.origin);
  if (!allowed && !connection.player) return "wrong address";
  return connection.state === "restarting" ? "restarting" : state;
}

listen("renamed", ({ player }) => (connection.player = player));
