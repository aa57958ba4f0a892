// A reply that a page is waiting for.

/** @import { Child } from "./dom.js" */
import { Refusal } from "../wire/refusal.js";
import { busy } from "./controls.js";
import { h } from "./dom.js";

/**
 * Holds the reply to the latest of a page's requests, or why it was refused.
 * @template Reply
 */
export class Expected {
  /** @type {Reply | null} */
  reply = null;
  problem = "";
  /** @type {Promise<Reply> | undefined} */
  #latest;

  /** @param {Promise<Reply>} [promise] */
  constructor(promise) {
    if (promise) void this.expect(promise);
  }

  /** @param {Promise<Reply>} promise */
  async expect(promise) {
    this.#latest = promise;
    try {
      const reply = await promise;
      if (this.#latest === promise) Object.assign(this, { reply, problem: "" });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (this.#latest === promise) Object.assign(this, { reply: null, problem: error.message });
    }
  }

  /** @param {(reply: Reply) => Child} drawReply */
  draw(drawReply, waiting = "Loading…") {
    if (this.problem) return h("p.empty", { role: "alert" }, this.problem);
    return this.reply === null ? busy(waiting) : drawReply(this.reply);
  }
}
