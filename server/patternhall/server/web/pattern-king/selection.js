// The card and the hex that a player has in mind (K19). Nothing is sent until it is confirmed.

/** @import * as P from "../protocol.js" */
/** @import { Room } from "../wire/room.js" */

/** @typedef {(action: P.KingAction | null) => void} Send */

const CENTRE = 9;

export class Selection {
  /** @type {number | null} */
  slot = null;
  /** @type {number | null} */
  cell = null;
  /** The cell that the keyboard is on. */
  cursor = CENTRE;

  #room;
  /** The card that was in the slot when it was chosen. */
  #card = "";
  /** What sends the burn, while Burn waits for its card. @type {Send | null} */
  #burn = null;

  /** @param {Room<P.KingUpdate>} room @param {AbortSignal} signal */
  constructor(room, signal) {
    this.#room = room;
    room.watch(() => this.#dropWhatIsGone(), signal);
  }

  get #view() {
    return /** @type {P.KingView} */ (this.#room.update.view);
  }

  get drafting() {
    return this.#view.phase === "draft";
  }

  /** Whether a selection can be made. A player may plan during the opponent's turn too. */
  get open() {
    const { update, replaying } = this.#room;
    return !replaying && update.seat !== null && (this.drafting || this.#view.phase === "place");
  }

  /** Whether Burn was pressed first, so that the next card chosen is burned. */
  get burning() {
    return this.#burn !== null;
  }

  get mayBurn() {
    return this.#room.offers("burn") && !this.#room.outbox.length;
  }

  /** The tile that would be placed. */
  get tile() {
    if (this.drafting) return null;
    return this.#view.drawn ?? (this.slot === null ? null : this.#view.tile_row[this.slot]);
  }

  /** @param {number} slot */
  chooseSlot(slot) {
    if (!this.open || this.#view.drawn !== null || !this.#cardAt(slot)) return;
    this.slot = slot;
    this.#card = this.#cardAt(slot);
  }

  /** Chooses a card, and burns it if Burn is waiting for one. @param {number} slot */
  pressSlot(slot) {
    this.chooseSlot(slot);
    if (this.#burn && this.slot !== null) this.pressBurn(this.#burn);
  }

  /** A tap on the chosen card puts it back. @param {number} slot */
  toggleSlot(slot) {
    if (slot === this.slot) this.slot = null;
    else this.pressSlot(slot);
  }

  /** Burns the chosen card. Without one, it begins or ends the wait for one. @param {Send} send */
  pressBurn(send) {
    this.#burn = this.slot === null && this.mayBurn && !this.#burn ? send : null;
    if (this.slot !== null) send(this.moves().burn);
  }

  /** Chooses a hex. Choosing the chosen hex again clears it. @param {number} cell */
  chooseCell(cell) {
    this.cursor = cell;
    this.cell = cell === this.cell ? null : cell;
  }

  clear() {
    this.slot = this.cell = this.#burn = null;
  }

  /**
   * Selects what an action would use, and leaves the decision to the player.
   * @param {P.Action} action
   */
  adopt(action) {
    this.clear();
    if ("slot" in action && typeof action.slot === "number") this.chooseSlot(action.slot);
    if (action.type === "place") this.chooseCell(action.cell);
  }

  /** Whether the selection is just what an action would use. @param {P.Action} action */
  holds(action) {
    const slot = "slot" in action ? (action.slot ?? null) : null;
    return (
      !this.burning && this.slot === slot && (action.type !== "place" || this.cell === action.cell)
    );
  }

  /** The action behind each button, or null while it cannot be pressed. */
  moves() {
    const { slot, cell, drafting } = this;
    const { outbox, update } = this.#room;
    /** Alone, a draw depends on no card, so quick ones can queue. @param {P.Action} action */
    const queues = (action) => action.type === "draw_goal" && update.seats.length === 1;
    /** @param {P.KingAction | false} action */
    const ifOpen = (action) =>
      action &&
      this.#room.offers(action.type) &&
      (!outbox.length || [...outbox, action].every(queues))
        ? action
        : null;
    return {
      burn: ifOpen(slot !== null && { type: "burn", slot }),
      draw: ifOpen({ type: drafting ? "draw_goal" : "draw_tile" }),
      confirm: drafting
        ? ifOpen(slot !== null && { type: "pick_goal", slot })
        : ifOpen(cell !== null && this.tile !== null && { type: "place", cell, slot }),
    };
  }

  /** @param {number} slot */
  #cardAt(slot) {
    const { goal_row, tile_row } = this.#view;
    if (this.drafting) return goal_row[slot] ? `goal ${goal_row[slot].id}` : "";
    return tile_row[slot] ? `tile ${tile_row[slot]}` : "";
  }

  #dropWhatIsGone() {
    const { board, drawn } = this.#view;
    const { events, seat } = this.#room.update;
    // The card that takes a slot can look just like the one that left it.
    const replaced = events.some((event) => "slot" in event && event.slot === this.slot);
    const afresh = events.some(
      (event) => event.type === "restarted" || (event.type === "goal_drawn" && event.seat === seat),
    );
    if (!this.open || afresh) this.clear();
    if (!this.#room.offers("burn")) this.#burn = null;
    if (
      this.slot !== null &&
      (replaced || drawn !== null || this.#cardAt(this.slot) !== this.#card)
    )
      this.slot = null;
    if (this.cell !== null && board[this.cell]) this.cell = null;
  }
}
