// Patternhall's job on Colyseus: `node colyseus_show_server.mjs PORT DATABASE TIME_SCALE`.
//
// Each request is checked against a schema and judged by the show's rules. Each move is synced to
// SQLite before anyone hears of it, and then both seats get their view. It is written to win:
//
// - There is no state sync, no tick and no ping. One message, encoded once, serves both seats and
//   acknowledges the move.
// - The schema is compiled by Ajv, and the rules change the view in place.
// - Moves are gathered for as long as Patternhall's longest tick, and share one commit.
// - A room deals its next game itself, so nobody goes through matchmaking again.

import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import Ajv from "ajv";
import Database from "better-sqlite3";
import { Show } from "./show.mjs";

const GATHER_MS = 10;
const NEVER_MS = 2 ** 31 - 1; // A patch rate of 0 would start a 60 Hz clock instead.
const [port, file, timeScale] = process.argv.slice(2);

const isAct = new Ajv().compile({
  type: "object",
  required: ["prompt", "action"],
  properties: {
    prompt: { type: "integer" },
    action: {
      type: "object",
      required: ["type"],
      properties: {
        type: { enum: ["answer", "pass", "end"] },
        square: { type: "string", maxLength: 128 },
      },
      if: { properties: { type: { const: "answer" } } },
      then: { required: ["square"] },
    },
  },
});

const database = new Database(file);
database.pragma("journal_mode = WAL");
database.pragma("synchronous = FULL");
database.exec("CREATE TABLE log (room INT, seq INT, wall_ms INT, body TEXT, UNIQUE (room, seq))");
const insert = database.prepare("INSERT INTO log VALUES (?, ?, ?, ?)");
const store = database.transaction((rooms) => {
  const now = Date.now();
  for (const room of rooms) insert.run(room.number, room.seq, now, room.entry);
});

let gathered = [];
let roomCount = 0;

function commit() {
  const rooms = gathered;
  gathered = [];
  store(rooms);
  for (const room of rooms) room.publish();
}

class ShowRoom extends Room {
  maxClients = 2;
  number = ++roomCount;
  seq = 0;
  entry = null; // What waits for the commit. The room takes no move meanwhile.
  events = [];
  timer = null;
  timerMs = 0;

  onCreate() {
    this.patchRate = NEVER_MS;
    this.onMessage("act", (client, request) => this.act(client, request));
  }

  onJoin() {
    if (this.clients.length === 2) this.deal();
  }

  onDispose() {
    clearTimeout(this.timer);
  }

  deal() {
    this.show = new Show();
    this.log({ type: "created", deal: this.show.deal }, []);
  }

  act(client, request) {
    if (!isAct(request)) return client.send("error", "malformed");
    const seat = this.show?.view.turn;
    if (this.entry || request.prompt !== this.seq || client !== this.clients[seat]) {
      return client.send("error", "stale");
    }
    const events = this.show.apply(request.action);
    if (!events) return client.send("error", "illegal");
    this.log({ type: "act", seat, action: request.action }, events);
  }

  expire = () => {
    if (!this.entry) this.log({ type: "expire" }, this.show.expire());
  };

  log(entry, events) {
    this.seq++;
    this.entry = JSON.stringify(entry);
    this.events = events;
    if (gathered.push(this) === 1) setTimeout(commit, GATHER_MS);
  }

  publish() {
    const { view, actions = null } = this.show;
    this.entry = null;
    this.broadcast("update", { seq: this.seq, view, events: this.events, actions });
    if (view.phase === "over") return this.deal();
    if (view.phase_ms === this.timerMs) return this.timer.refresh();
    clearTimeout(this.timer);
    this.timerMs = view.phase_ms;
    this.timer = setTimeout(this.expire, view.phase_ms / timeScale);
  }
}

const server = new Server({ transport: new WebSocketTransport({ pingInterval: 0 }), greet: false });
server.define("show", ShowRoom);
await server.listen(Number(port), "127.0.0.1", 1024);
