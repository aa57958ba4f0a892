// One WebSocket that speaks msgpack, and notices when the connection has gone dead without closing.

/** @import * as P from "../protocol.js" */
import { decode, encode } from "./msgpack.js";
import { siteUrl } from "./site.js";

const SUBPROTOCOL = "patternhall.v1";
const QUIET_MS = 10_000;
const ANSWER_MS = 8_000;
const WAKING_ANSWER_MS = 1_000;
const CLOCK_SLIP_MS = 1_000;
const PING_ID = 0;

/** The close code for a socket that we gave up on. */
export const LOST = 1006;

let attempts = 0;

/** Grows while the device sleeps, which stops the page's own clock. */
const sleptMs = () => Date.now() - performance.now();

/**
 * @param {{
 *   opened(): void,
 *   received(message: P.ServerMessage): void,
 *   closed(code: number, reason: string): void,
 * }} handlers `closed` is called once, and nothing is called after it
 */
export function openSocket({ opened, received, closed }) {
  const life = new AbortController();
  const { signal } = life;
  /** @type {WebSocket | undefined} */
  let socket;
  let timer = setTimeout(drop, QUIET_MS + ANSWER_MS);
  let wakingTimer = 0;
  const sleptBefore = sleptMs();

  function open() {
    socket = new WebSocket(siteUrl("ws").replace("http", "ws"), SUBPROTOCOL);
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", opened, { signal });
    socket.addEventListener("close", (event) => drop(event.code, event.reason), { signal });
    socket.addEventListener("message", (event) => read(event.data), { signal });
  }

  /** @param {ArrayBuffer} frame */
  function read(frame) {
    clearTimeout(timer);
    timer = setTimeout(probe, QUIET_MS);
    const message = /** @type {P.ServerMessage} */ (decode(new Uint8Array(frame)));
    if ("id" in message && message.id === PING_ID) clearTimeout(wakingTimer);
    received(message);
  }

  /** @param {P.ClientMessage} message */
  function send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(encode(message));
  }

  function probe() {
    clearTimeout(timer);
    send({ type: "ping", id: PING_ID });
    timer = setTimeout(drop, ANSWER_MS);
  }

  /**
   * Checks that the socket outlived a sleep. Only the ping's own reply counts: other messages may
   * have lain here since before the sleep.
   */
  function probeAfterSleep() {
    // Every countdown on the page is then behind, and only a new connection tells them all again.
    if (sleptMs() - sleptBefore > CLOCK_SLIP_MS) return drop();
    clearTimeout(wakingTimer);
    probe();
    wakingTimer = setTimeout(drop, WAKING_ANSWER_MS);
  }

  function drop(code = LOST, reason = "") {
    if (signal.aborted) return;
    life.abort();
    clearTimeout(timer);
    clearTimeout(wakingTimer);
    socket?.close();
    closed(code, reason);
  }

  serverAnswers(signal)
    .then((answers) => (answers && !signal.aborted ? open() : drop()))
    .catch(() => drop());
  return { send, probeAfterSleep, drop };
}

/**
 * Whether the server answers over HTTP. After handshakes that fail, Firefox holds back the next for
 * up to a minute, so we try none while the server is down. A proxy says so with a 5xx. One that
 * hides this route still lets us through.
 * @param {AbortSignal} signal
 */
async function serverAnswers(signal) {
  // The page itself has only just come from the server.
  if (++attempts === 1) return true;
  const reply = await fetch(siteUrl("healthz"), { signal, cache: "no-store", redirect: "manual" });
  await reply.text();
  return reply.status < 500;
}
