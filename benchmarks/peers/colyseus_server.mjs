// The toy game on Colyseus, with state sync: `node colyseus_server.mjs PORT [tuned]`.
//
// As it comes, each room looks for changes every 50 ms and each socket is pinged every 3 s.
// `tuned` does neither, and sends a move's patch at once.

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const SQUARES = 80;
const TURN_MS = 10_000;
const NEVER_MS = 2 ** 31 - 1; // A patch rate of 0 would start a 60 Hz clock instead.
const [port, tuned] = [Number(process.argv[2]), process.argv[3] === "tuned"];

// The generator finds `moves` in a patch by its place here.
const Toy = schema({ moves: t.uint32(), marks: t.array("uint8"), scores: t.array("uint16") }, "Toy");

class ToyRoom extends Room {
  maxClients = 2;

  onCreate() {
    if (tuned) this.patchRate = NEVER_MS;
    this.state = new Toy();
    this.state.moves = 0;
    this.state.marks.push(...Array(SQUARES).fill(0));
    this.state.scores.push(0, 0);
    this.turnClock = setTimeout(() => {}, TURN_MS);
    this.onMessage("play", (client, square) => this.play(client, square));
  }

  play(client, square) {
    const { state } = this;
    const seat = state.moves % 2;
    if (client !== this.clients[seat] || !(square >= 0 && square < SQUARES)) {
      return client.send("error", "illegal");
    }
    state.marks[square] = seat + 1;
    state.scores[seat] += 1;
    state.moves += 1;
    this.turnClock.refresh();
    if (tuned) this.broadcastPatch();
  }
}

const server = new Server({
  transport: new WebSocketTransport(tuned ? { pingInterval: 0 } : {}),
  greet: false,
});
server.define("toy", ToyRoom);
await server.listen(port, "127.0.0.1", 1024);
