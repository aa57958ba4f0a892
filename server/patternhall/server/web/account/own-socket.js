// Signing in takes a socket of its own. So it needs no guest, and a wrong code costs nothing.

/** @import * as P from "../protocol.js" */
/** @import { request } from "../wire/connection.js" */
import { Refusal } from "../wire/refusal.js";
import { openSocket } from "../wire/socket.js";

/**
 * Opens a socket that has not said hello, for as long as `use` takes. Rejects with a Refusal.
 * @template Outcome
 * @param {(ask: typeof request) => Promise<Outcome>} use it asks one thing at a time
 */
export async function onOwnSocket(use) {
  /** @type {(outcome: P.ServerMessage | null) => void} */
  let settle = () => {};
  /** @returns {Promise<P.ServerMessage | null>} */
  const next = () => new Promise((resolve) => (settle = resolve));
  let open = false;
  let id = 0;
  const socket = openSocket({
    opened() {
      open = true;
      settle(null);
    },
    received: (message) => "id" in message && message.id === id && id > 0 && settle(message),
    closed() {
      open = false;
      settle(null);
    },
  });

  /** @type {typeof request} */
  async function ask(type, fields) {
    socket.send(/** @type {P.ClientMessage} */ ({ type, id: ++id, ...fields }));
    const reply = open && (await next());
    if (!reply) throw new Refusal({ code: "unavailable", message: "" });
    if (reply.type === "error") throw new Refusal(reply);
    return /** @type {P.Replies[typeof type]} */ (reply);
  }

  await next();
  return use(ask).finally(() => socket.drop());
}
