// The toy game on boardgame.io, with its in-memory store: `node boardgame_server.cjs PORT`.

const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const SQUARES = 80;
const TURN_MS = 10_000;
const turnClocks = []; // It has none of its own.

const toy = {
  name: "toy",
  disableUndo: true,
  turn: { maxMoves: 1 },
  setup: () => ({
    clock: turnClocks.push(setTimeout(() => {}, TURN_MS)) - 1,
    marks: Array(SQUARES).fill(0),
    scores: [0, 0],
  }),
  moves: {
    play({ G, playerID }, square) {
      if (!(square >= 0 && square < SQUARES)) return INVALID_MOVE;
      G.marks[square] = Number(playerID) + 1;
      G.scores[playerID] += 1;
      turnClocks[G.clock].refresh();
    },
  },
};

// Given a bare number, it would listen on every interface.
const address = { host: "127.0.0.1", port: Number(process.argv[2]), backlog: 1024 };
Server({ games: [toy], origins: [] }).run({ port: address });
