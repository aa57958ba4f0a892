// Giving an answer: by mouse, by touch, by typing its square, or with the arrow keys.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */
/** @import { Frame } from "./board.js" */
import { button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { ARROW_KEYS, activates, focus, onControl } from "../ui/keys.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { noteNewTurn, repeated } from "../ui/taps.js";
import { COLUMNS, ROWS, drawBoard, locate, squareAt } from "./board.js";

const MISS_SHOWN_MS = 1400;
// End costs points when it is wrong, so its key is far from the letters of the rows.
const END_KEYS = [".", "End"];

/** @param {Room<P.ShowUpdate> | Room<P.RunUpdate>} room @param {AbortSignal} signal */
export function openEntry(room, signal) {
  /** The text in the answer box. A touch and the arrow keys write there too. */
  let draft = "";
  let hovered = "";
  let cursor = "A1";
  let touching = false;
  let lastClicked = "";
  let lastAnswered = "";
  let target = room.update.view?.target?.join();
  /** @type {Frame[]} */
  let misses = [];
  let missCount = 0;
  let found = foundSquares(room.update);
  let prompt = room.update.prompt;

  const playing = () =>
    !room.replaying &&
    room.update.seat !== null &&
    ["turn", "bonus", "search"].includes(room.update.view?.phase ?? "");

  /** The square that is framed, and that Enter answers. What is being typed beats the mouse. */
  const aimed = () =>
    (document.activeElement?.matches(".answer input") && draft) || hovered || draft;

  /** What is queued behind an End or a pass would be played on the next target or turn, unseen. */
  const mayQueue = () => room.outbox.every((action) => action.type === "answer");

  room.watch(() => {
    const now = room.update.view?.target?.join();
    if (now !== target) [target, draft, misses] = [now, "", []];
    if (room.replaying) misses = [];
    if (!prompt && room.update.prompt) noteNewTurn();
    prompt = room.update.prompt;
    const before = found;
    found = foundSquares(room.update);
    for (const square of found) if (!before.includes(square)) dropAim(square);
    for (const event of room.update.events) {
      if (event.type === "answered" && event.verdict !== "match") showMiss(event.square);
    }
  }, signal);

  /** To answer a block that has just been found would cost a point. @param {string} square */
  function dropAim(square) {
    if (String(locate(draft)) === String(locate(square))) draft = "";
    if (hovered === square) hovered = "";
  }

  /** @param {string} square */
  function showMiss(square) {
    /** @type {Frame} */
    const miss = { square, kind: "wrong", key: ++missCount };
    misses.push(miss);
    setTimeout(() => {
      misses = misses.filter((other) => other !== miss);
      redraw();
    }, MISS_SHOWN_MS);
  }

  /**
   * Sends an answer. Out of turn the answer stays aimed, ready for the turn.
   * @param {string} square
   */
  function answer(square) {
    draft = square;
    if (!square.trim() || !room.offers("answer") || !mayQueue()) return;
    room.act({ type: "answer", square });
    lastAnswered = square;
    draft = hovered = "";
  }

  /** @param {"pass" | "end"} type */
  function call(type) {
    if (mayQueue()) room.act({ type });
  }

  /** @param {MouseEvent} event */
  function clicked(event) {
    const square = blockOf(event);
    const doubled = event.detail > 1 && square === lastClicked;
    if (!square || !playing() || doubled) return;
    cursor = square;
    // A finger cannot hover, so its first tap is the preview.
    if (touching && draft !== square) {
      [draft, lastClicked] = [square, ""];
    } else {
      answer(square);
      lastClicked = square;
    }
  }

  /** @param {[number, number]} step @param {boolean} onBoard */
  function moveCursor([right, down], onBoard) {
    const [row, column] = locate(draft && !onBoard ? draft : cursor) ?? [0, 0];
    cursor = squareAt(within(row + down, ROWS.length), within(column + right, COLUMNS));
    focus(`[data-square="${cursor}"]`);
    if (playing()) [draft, hovered] = [wholeBlock(cursor), ""];
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    const from = /** @type {Element} */ (event.target);
    const [onBoard, inBox] = [from.matches(".square"), from.matches(".answer input")];
    const step = ARROW_KEYS[event.key];
    const letter = event.key.toUpperCase();
    if (step && (onBoard || (playing() && !(inBox && draft && step[0])))) moveCursor(step, onBoard);
    else if (!playing()) return;
    else if (/^[A-H]$/.test(letter)) type(letter);
    else if (/^\d$/.test(letter) && !inBox) type(draft + letter);
    else if (event.key === "Escape") draft = hovered = "";
    else if (letter === "P") repeated(event) || call("pass");
    else if (END_KEYS.includes(event.key) && !(inBox && draft && event.key === "End"))
      repeated(event) || call("end");
    else if (inBox ? event.key === "Enter" : activates(event) && !onControl(event))
      answerAim(event);
    else return;
    event.preventDefault();
  }

  /** A mouse that trembles aims anew between two presses. @param {KeyboardEvent} event */
  function answerAim(event) {
    if (!event.repeat && !(repeated(event) && aimed() === lastAnswered)) answer(aimed());
  }

  /** @param {string} text */
  function type(text) {
    [draft, hovered] = [text, ""];
    focus(".answer input");
  }

  /** @param {string[] | null} board @param {Frame[]} frames */
  function drawPlayedBoard(board, frames) {
    /** @type {Frame[]} */
    const pending = room.outbox.flatMap((a) =>
      a.type === "answer" ? { square: a.square, kind: "pending" } : [],
    );
    /** @type {Frame[]} */
    const aim = playing() ? [{ square: aimed(), kind: "aim" }] : [];
    return drawBoard(board, [...frames, ...pending, ...misses, ...aim], {
      cursor,
      handlers: {
        class: { live: playing() },
        onclick: clicked,
        onkeyup(/** @type {KeyboardEvent} */ event) {
          if (event.key === "Tab" && playing()) draft ||= wholeBlock(cursor);
        },
        onpointerdown: (event) => (touching = event.pointerType !== "mouse"),
        onpointermove: (event) => (hovered = event.pointerType === "mouse" ? blockOf(event) : ""),
        onpointerleave: () => (hovered = ""),
      },
    });
  }

  function drawControls() {
    const { mode, view } = room.update;
    const ready = room.offers("answer") && aimed().trim() !== "";
    return h(
      "div.controls",
      h(
        "form.answer",
        { onsubmit: () => answer(aimed()) },
        h("input", {
          "aria-label": "Square",
          placeholder: "e.g. C7",
          maxlength: 6,
          value: draft,
          enterkeyhint: "send",
          autocomplete: "off",
          autocapitalize: "characters",
          spellcheck: "false",
          oninput: (event) => ([draft, hovered] = [event.target.value, ""]),
        }),
        h("button.button.primary", { "aria-disabled": !ready }, "Answer"),
      ),
      mode === "show" &&
        button("Pass", () => call("pass"), {
          off: !room.offers("pass"),
          shortcut: "P",
        }),
      button("End", () => call("end"), {
        off: !room.offers("end"),
        shortcut: ".",
        look: view?.phase === "bonus" ? ".end.bonus" : ".end",
      }),
    );
  }

  return { key, drawBoard: drawPlayedBoard, drawControls };
}

/** @param {P.ShowUpdate | P.RunUpdate} update */
const foundSquares = ({ view }) =>
  (view?.found ?? []).map((find) => (typeof find === "string" ? find : find.square));

/** @param {number} index @param {number} length */
const within = (index, length) => Math.max(0, Math.min(index, length - 1));

/**
 * Moves a square so that its whole block is on the board. Pointing at the last row or column means
 * the block that ends there.
 * @param {string} square
 */
function wholeBlock(square) {
  const [row, column] = locate(square) ?? [0, 0];
  return squareAt(within(row, ROWS.length - 1), within(column, COLUMNS - 1));
}

/** @param {Event} event */
function blockOf({ target }) {
  const square = /** @type {Element} */ (target).closest(".square")?.getAttribute("data-square");
  return square ? wholeBlock(square) : "";
}

addStylesheet(import.meta.resolve("./layout.css"));
