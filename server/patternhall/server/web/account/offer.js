// What the account offers unasked: on the home page, a passkey or a recovery code once a player has
// something to lose, and anywhere, a player whose token was set aside.

/** @import * as P from "../protocol.js" */
/** @import { OpenSection } from "../registry/sections.js" */
/** @import { Child } from "../ui/dom.js" */
import { agenda } from "../agenda/store.js";
import { addSection } from "../registry/sections.js";
import { button, card } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { recall, remember } from "../ui/preferences.js";
import { listen, request } from "../wire/connection.js";
import { spareTokens } from "../wire/token.js";

const SNOOZE_MS = 30 * 86_400_000;

/** @param {P.ProfilePage} profile */
function atStake({ ratings, streak }) {
  if (ratings.some(({ games }) => games > 0)) return "rating";
  return streak > 0
    ? "streak"
    : agenda.games.some(({ timed, status }) => !timed && status === "playing")
      ? "saved game"
      : "";
}

/** @type {OpenSection} */
function openOffer(signal, profile) {
  let looked = Date.now() < Number(recall("offer-after"));
  /** @type {(() => Child) | null} */
  let drawWays = null;

  async function look() {
    const { recovery_code, passkeys } = await request("account", {}, signal);
    if (recovery_code || passkeys.length) return;
    drawWays = (await import("./ways-back.js")).openWaysBack(signal).draw;
    redraw();
  }

  function snooze() {
    remember("offer-after", String(Date.now() + SNOOZE_MS));
    drawWays = null;
  }

  return () => {
    const stake = profile.reply && atStake(profile.reply);
    if (stake && !looked) {
      looked = true;
      look().catch(() => {}); // The next visit offers again.
    }
    return (
      drawWays &&
      card(
        `Keep your ${stake || "player"}`,
        h("p.aside", "If this browser is cleared or lost, you need a way back to your player."),
        drawWays(),
        h("div.buttons", button("Close", snooze, { look: ".small" })),
      )
    );
  };
}

addSection("home", 25, openOffer);
listen("welcome", () => spareTokens().length && import("./spares.js").catch(() => {}));
