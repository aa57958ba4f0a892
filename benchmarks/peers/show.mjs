// The show's rules and deals (H1–H15), for the Colyseus that does Patternhall's job.

import { randomBytes } from "node:crypto";

const ROWS = "ABCDEFGH";
const COLUMNS = 10;
const ROUNDS = 6;
const PHASE_MS = { countdown: 3000, turn: 10_000, bonus: 5000, reveal: 4000, over: null };
const PROMPTS = { turn: ["answer", "pass", "end"], bonus: ["pass", "end"] };
const SQUARE = /^[A-H](10|[1-9])$/;
const CORNERS = [...Array(70).keys()].filter((cell) => cell % COLUMNS < COLUMNS - 1);
const OFFSETS = [0, 1, COLUMNS, COLUMNS + 1];

let [chance, used] = [randomBytes(4096), 0];

/** Draws a secure whole number below `count`. */
function below(count) {
  if (used === chance.length) [chance, used] = [randomBytes(4096), 0];
  used += 2;
  return chance.readUInt16LE(used - 2) % count;
}

// An arrow is 0 to 3, and a block is its four arrows in reading order, two bits each.
const arrowOf = (block, place) => (block >> (2 * place)) & 3;
const blockAt = (cells, at) =>
  cells[at] | (cells[at + 1] << 2) | (cells[at + 10] << 4) | (cells[at + 11] << 6);
const letters = (arrows) => arrows.map((arrow) => "NESW"[arrow]).join("");

function turnsOf(block) {
  const turns = [block];
  while (turns.length < 4) {
    const last = turns.at(-1);
    const moved = [2, 0, 3, 1].map((from) => (arrowOf(last, from) + 1) & 3);
    turns.push(moved.reduce((sum, arrow, place) => sum | (arrow << (2 * place)), 0));
  }
  return turns;
}

function dealSheet() {
  const targets = [];
  while (targets.length < 3) {
    const turns = turnsOf(below(256));
    const fresh = !targets.some((other) => other.includes(turns[0]));
    if (fresh && new Set(turns).size === 4) targets.push(turns);
  }
  for (;;) {
    const cells = Array.from({ length: 80 }, () => below(4));
    const planted = new Uint8Array(80);
    for (const turns of targets) {
      for (let left = 2 + below(6), tries = 30; left && tries; tries--) {
        const [at, block] = [CORNERS[below(CORNERS.length)], turns[below(4)]];
        const fits = (step, n) => !planted[at + step] || cells[at + step] === arrowOf(block, n);
        if (!OFFSETS.every(fits)) continue;
        OFFSETS.forEach((step, n) => {
          [cells[at + step], planted[at + step]] = [arrowOf(block, n), 1];
        });
        left--;
      }
    }
    const found = targets.map((turns) => CORNERS.filter((at) => turns.includes(blockAt(cells, at))));
    if (found.some(({ length }) => length < 3 || length > 8)) continue;
    return {
      board: [...ROWS].map((_, row) => letters(cells.slice(row * COLUMNS, (row + 1) * COLUMNS))),
      targets: targets.map(([block]) =>
        [0, 2].map((n) => letters([arrowOf(block, n), arrowOf(block, n + 1)])),
      ),
      matches: found.map((cells) =>
        cells.map((at) => ROWS[Math.floor(at / COLUMNS)] + ((at % COLUMNS) + 1)),
      ),
    };
  }
}

/** One game. `view` is what both seats may see, and each move changes it in place. */
export class Show {
  constructor() {
    const dice = [];
    do dice.push([1 + below(6), 1 + below(6)]);
    while (dice.at(-1)[0] === dice.at(-1)[1]);
    this.deal = { sheets: [dealSheet(), dealSheet()], dice };
    this.matches = [];
    this.view = {
      phase: "countdown",
      round: 1,
      board: null,
      target: null,
      turn: null,
      scores: [0, 0],
      found: [],
      dice,
      matches: null,
      round_scores: [],
      passes: 0,
      turns: 0,
      phase_ms: PHASE_MS.countdown,
    };
  }

  get actions() {
    return PROMPTS[this.view.phase];
  }

  /** Plays an action of the seat on turn, and gives its events, or null if it is illegal. */
  apply(action) {
    const { view, matches } = this;
    const seat = view.turn;
    if (!this.actions.includes(action.type)) return null;
    if (action.type === "pass") return this.#pass(false);
    if (action.type === "end") {
      const right = view.found.length === matches.length;
      const event = { type: "called_end", seat, right, points: this.#score(right ? 3 : -2) };
      return right ? this.#reveal(event, "end") : this.#handOver(event);
    }
    const square = action.square.replace(/\s/g, "").toUpperCase();
    if (!SQUARE.test(square)) return null;
    const repeated = view.found.some((find) => find.square === square);
    const verdict = repeated ? "repeat" : matches.includes(square) ? "match" : "wrong";
    const points = this.#score(verdict === "match" ? 1 : -1);
    const event = { type: "answered", seat, square, verdict, points };
    if (verdict !== "match") return this.#handOver(event);
    view.found.push({ square, seat });
    this.#enter("bonus", seat);
    return [event];
  }

  /** Lets the phase's clock run out, and gives the events. */
  expire() {
    const { view } = this;
    if (view.turn !== null) return this.#pass(true);
    const number = view.round_scores.length + 1;
    if (number > ROUNDS) {
      this.#enter("over", null);
      return [];
    }
    const [sheet, index] = [this.deal.sheets[number > 3 ? 1 : 0], (number - 1) % 3];
    const [first, second] = view.dice.at(-1);
    this.matches = sheet.matches[index];
    view.round = number;
    view.board = sheet.board;
    view.target = sheet.targets[index];
    view.found = [];
    view.matches = null;
    view.passes = view.turns = 0;
    view.round_scores.push([0, 0]);
    this.#enter("turn", (Number(second > first) + number - 1) % 2);
    return [{ type: "round_started", round: number, turn: view.turn }];
  }

  #enter(phase, turn) {
    this.view.phase = phase;
    this.view.turn = turn;
    this.view.phase_ms = PHASE_MS[phase];
  }

  #score(points) {
    const { view } = this;
    view.scores[view.turn] += points;
    view.round_scores[view.round - 1][view.turn] += points;
    view.passes = 0;
    return points;
  }

  #pass(timeout) {
    const bonus = this.view.phase === "bonus";
    if (!bonus) this.view.passes++;
    return this.#handOver({ type: "passed", seat: this.view.turn, timeout, bonus });
  }

  #handOver(event) {
    const { view } = this;
    if (++view.turns === 100) return this.#reveal(event, "turns");
    if (view.passes === 6) return this.#reveal(event, "passes");
    this.#enter("turn", 1 - view.turn);
    return [event];
  }

  #reveal(event, reason) {
    this.view.matches = this.matches;
    this.#enter("reveal", null);
    return [event, { type: "round_over", round: this.view.round, reason }];
  }
}
