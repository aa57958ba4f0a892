// One WebSocket that speaks msgpack, and notices when the connection has gone dead without closing.

/** @import * as P from "../protocol.js" */
import { decode, encode } from "./msgpack.js";

const SUBPROTOCOL = "patternhall.v1";
const QUIET_MS = 10_000;
const ANSWER_MS = 8_000;
const PING_ID = 0;

/** The close code for a socket that we gave up on. */
export const LOST = 1006;

/**
 * @param {{
 *   opened(): void,
 *   received(message: P.ServerMessage): void,
 *   closed(code: number, reason: string): void,
 * }} handlers `closed` is called once, and nothing is called after it
 */
export function openSocket({ opened, received, closed }) {
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url, SUBPROTOCOL);
  socket.binaryType = "arraybuffer";
  let timer = setTimeout(drop, QUIET_MS + ANSWER_MS);

  /** @param {P.ClientMessage} message */
  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(encode(message));
  }

  function probe() {
    clearTimeout(timer);
    send({ type: "ping", id: PING_ID });
    timer = setTimeout(drop, ANSWER_MS);
  }

  function drop(code = LOST, reason = "") {
    if (!socket.onclose) return;
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    closed(code, reason);
  }

  socket.onopen = opened;
  socket.onclose = (event) => drop(event.code, event.reason);
  socket.onmessage = (event) => {
    clearTimeout(timer);
    timer = setTimeout(probe, QUIET_MS);
    received(/** @type {P.ServerMessage} */ (decode(new Uint8Array(event.data))));
  };
  return { send, probe, drop };
}
