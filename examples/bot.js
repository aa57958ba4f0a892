// A bot for every mode of both games, on nothing but a WebSocket and msgpack.
//
//     npm install ws @msgpack/msgpack
//     node bot.js [show | duel | practice | daily | high-score]
//
// It plays the room in PATTERNHALL_ROOM if there is one, and else a new game of that mode.

import { randomUUID } from "node:crypto";
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

// Find Hidden Patterns. A block is its four arrows in reading order.

const CLOCKWISE = { N: "E", E: "S", S: "W", W: "N" };
const turned = (block) => [2, 0, 3, 1].map((from) => CLOCKWISE[block[from]]).join("");

function matches(board, target) {
  const turns = [target.join("")];
  while (turns.length < 4) turns.push(turned(turns.at(-1)));
  const squares = [];
  for (let row = 0; row < 7; row++) {
    for (let column = 0; column < 9; column++) {
      const block = board[row].slice(column, column + 2) + board[row + 1].slice(column, column + 2);
      if (turns.includes(block)) squares.push("ABCDEFGH"[row] + (column + 1));
    }
  }
  return squares;
}

function playArrows({ view, prompt }) {
  const found = view.found.map((find) => find.square ?? find);
  const square = matches(view.board, view.target).find((match) => !found.includes(match));
  if (!square) return { type: "end" };
  return prompt.actions.includes("answer") ? { type: "answer", square } : { type: "pass" };
}

// Pattern King. Cells are axial [q, r] in reading order.

const SPAN = [-2, -1, 0, 1, 2];
const CELLS = SPAN.flatMap((r) => SPAN.filter((q) => Math.abs(q + r) <= 2).map((q) => [q, r]));
const CELL_AT = new Map(CELLS.map(([q, r], cell) => [`${q},${r}`, cell]));

/** Every way to lay a goal on the board, as [cell, symbol] pairs. */
function layouts(hexes) {
  const found = [];
  for (let turn = 0; turn < 6; turn++) {
    hexes = hexes.map(([q, r, symbol]) => [-r, q + r, symbol]);
    for (const shape of [hexes, hexes.map(([q, r, symbol]) => [r, q, symbol])]) {
      for (const [toQ, toR] of CELLS) {
        const [dq, dr] = [toQ - shape[0][0], toR - shape[0][1]];
        found.push(shape.map(([q, r, symbol]) => [CELL_AT.get(`${q + dq},${r + dr}`), symbol]));
      }
    }
  }
  return found.filter((layout) => layout.every(([cell]) => cell !== undefined));
}

/** How near the goal's best layout is to complete, from 0 to 1. */
function nearness(board, laid) {
  const share = (cell, symbol) => (board[cell] === 0 ? 0.3 : board[cell] & symbol ? 1 : 0);
  return Math.max(...laid.map((layout) => layout.reduce((p, hex) => p * share(...hex), 1)));
}

function playKing({ view, seat }) {
  if (view.phase === "full") return { type: "finish" };
  if (view.phase === "draft") {
    const sizes = view.goal_row.map((goal) => goal.hexes.length);
    return { type: "pick_goal", slot: sizes.indexOf(Math.min(...sizes)) };
  }
  const goals = view.goals[seat].filter((goal) => goal.cells === null);
  const laid = goals.map((goal) => layouts(goal.hexes));
  const tiles = view.drawn === null ? [...view.tile_row.entries()] : [[null, view.drawn]];
  let best = { worth: -1 };
  for (const [slot, tile] of tiles) {
    for (const cell of view.board.keys()) {
      if (view.board[cell] !== 0) continue;
      const board = view.board.with(cell, tile);
      const worth = goals.reduce((sum, goal, i) => sum + goal.points * nearness(board, laid[i]), 0);
      if (worth > best.worth) best = { worth, slot, cell };
    }
  }
  return { type: "place", slot: best.slot, cell: best.cell };
}

// The connection.

const URL = process.env.PATTERNHALL_URL || "ws://127.0.0.1:8080/ws";
const PLAY = { "hidden-patterns": playArrows, "pattern-king": playKing };
const MAX_FAILURES = 30;

const mode = process.argv[2] ?? "show";
const create = {
  type: "create",
  game: ["duel", "high-score"].includes(mode) ? "pattern-king" : "hidden-patterns",
  mode,
  seats: ["show", "duel"].includes(mode) ? ["me", "ai:normal"] : ["me"],
  key: randomUUID(), // Sent twice, it still opens only one room.
};
let room = process.env.PATTERNHALL_ROOM;
let token = null;
let failures = 0;

function quit(status, text) {
  (status === 0 ? console.log : console.error)(text);
  process.exit(status);
}

function connect() {
  const socket = new WebSocket(URL, "patternhall.v1", { handshakeTimeout: 10_000 });
  const unanswered = new Map();
  let lastId = 0;
  // Of this socket only: an action sent on an earlier one may never have arrived.
  let answered = 0;

  function send(request) {
    unanswered.set(++lastId, request);
    if (socket.readyState === WebSocket.OPEN) socket.send(encode({ ...request, id: lastId }));
  }

  function onReply(reply) {
    const request = unanswered.get(reply.id);
    unanswered.delete(reply.id);
    if (reply.type === "ok" && request.type === "hello") {
      [token, failures] = [reply.token, 0];
      send(room ? { type: "join", room } : create);
    } else if (reply.type === "ok") {
      room ||= reply.room;
    } else if (reply.code === "limit" || reply.code === "unavailable") {
      setTimeout(() => send(request), reply.retry_ms ?? 500);
    } else if (reply.code !== "stale") {
      quit(1, `${reply.code}: ${reply.message}`);
    }
  }

  function onUpdate(update) {
    if (update.room !== room.toUpperCase()) return; // A player can be in several rooms.
    if (!(update.game in PLAY)) quit(3, `I do not play ${update.game}`);
    if (update.status === "over") quit(0, JSON.stringify({ seat: update.seat, ...update.result }));
    if (update.prompt && update.prompt.number > answered) {
      answered = update.prompt.number;
      send({ type: "act", room, prompt: answered, action: PLAY[update.game](update) });
    }
  }

  socket.on("open", () => send({ type: "hello", name: "JavaScript bot", bot: true, token }));
  socket.on("message", (data) => {
    const message = decode(data);
    if (message.type === "update") onUpdate(message);
    else if (message.type === "ok" || message.type === "error") onReply(message);
  });
  socket.on("error", (problem) => {
    if (token === null) quit(1, `no server at ${URL}: ${problem.message}`);
  });
  socket.on("close", (code) => {
    if (code >= 4000 || ++failures > MAX_FAILURES) quit(1, `disconnected with code ${code}`);
    setTimeout(connect, Math.min(50 * 2 ** failures, 4000) * (0.5 + Math.random() / 2));
  });
}

connect();
