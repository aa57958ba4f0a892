// A room as this browser knows it: the newest update, its clock, and our actions on their way.

/** @import * as P from "../protocol.js" */
import { MODES } from "../registry/catalogue.js";
import { redraw } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { connection, request } from "./connection.js";
import { Refusal } from "./refusal.js";

const MAX_WAITING_ACTIONS = 32;

/** @template {P.Update} [Update=P.Update] */
export class Room {
  /** Our actions that no update shows yet, oldest first. @type {P.Action[]} */
  outbox = [];
  /** A room in a replay has no live clock. */
  replaying = false;
  /** The seat that a replay is seen from. @type {number | null} */
  viewpoint = null;
  /** Called after each update. @type {Set<() => void>} */
  watchers = new Set();

  #receivedAt = performance.now();
  /** The prompt that the first action in the outbox answers, or 0 before it is sent. */
  #answering = 0;
  /** The room's `seq` when that prompt was answered. */
  #seq = 0;
  #acknowledged = false;

  /** @param {Update} update */
  constructor(update) {
    this.update = update;
  }

  /** @param {Update} update */
  receive(update) {
    this.update = update;
    this.#receivedAt = performance.now();
    this.#advance();
    for (const watcher of this.watchers) watcher();
  }

  /** @param {() => void} watcher @param {AbortSignal} signal */
  watch(watcher, signal) {
    this.watchers.add(watcher);
    signal.addEventListener("abort", () => this.watchers.delete(watcher));
  }

  /** Whether the server has stopped the clock for an outage, as far as we know. */
  halted() {
    const restarting = this.#receivedAt < connection.restartedAt;
    return !this.replaying && (restarting || Boolean(this.update.paused));
  }

  /** How long the clock has run since the update. */
  elapsedMs() {
    const stopped = this.replaying || this.update.paused || this.update.status !== "playing";
    const until = this.halted() ? connection.restartedAt : performance.now();
    return stopped ? 0 : until - this.#receivedAt;
  }

  /** The time left in this phase, or null. */
  clockMs() {
    const { clock_ms } = this.update;
    return clock_ms === null ? null : Math.max(0, clock_ms - this.elapsedMs());
  }

  /** @param {P.Action["type"]} type */
  offers(type) {
    return /** @type {string[]} */ (this.update.prompt?.actions ?? []).includes(type);
  }

  /**
   * Actions are sent one by one, each with the prompt that the one before it leads to. So quick
   * answers all count, and one that was meant for a turn that is over is never played in the next.
   * @param {P.Action} action
   */
  act(action) {
    if (!this.offers(action.type) || this.outbox.length >= MAX_WAITING_ACTIONS) return;
    this.outbox.push(action);
    this.#advance();
  }

  #advance() {
    const { prompt } = this.update;
    if (this.#answering) {
      if (!this.#acknowledged || prompt?.number === this.#answering) return;
      this.outbox.shift();
      if (prompt && this.outbox.length && !this.#followsAtOnce(prompt.number)) {
        notify("Too late: the game had already moved on.", true);
        this.outbox = [];
      }
      this.#answering = 0;
    }
    this.outbox = this.outbox.filter((action) => this.offers(action.type));
    if (!prompt || !this.outbox.length) return;
    this.#seq = this.update.seq;
    void this.#send(prompt.number, this.outbox[0]);
  }

  /**
   * Whether a prompt is the one that our last action led to. After a break in the connection it may
   * be a later one, or that of our next turn.
   * @param {number} prompt
   */
  #followsAtOnce(prompt) {
    const { mode, seq } = this.update;
    return prompt === this.#answering + 1 && (!MODES[mode]?.takesTurns || seq === this.#seq + 1);
  }

  /** @param {number} prompt @param {P.Action} action */
  async #send(prompt, action) {
    this.#answering = prompt;
    this.#acknowledged = false;
    try {
      await request("act", { room: this.update.room, prompt, action });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.passing) {
        setTimeout(() => this.#send(prompt, action), error.retryMs);
        return;
      }
      if (!error.applied) {
        report(error);
        // The rest counted on this one.
        this.outbox = [];
        this.#answering = 0;
      }
    }
    this.#acknowledged = true;
    this.#advance();
    redraw();
  }
}
