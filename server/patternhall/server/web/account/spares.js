// The other players whose tokens this browser holds, and the choice between them and the present one.

/** @import * as P from "../protocol.js" */
import { redirect, to } from "../registry/routes.js";
import { addBanner } from "../registry/sections.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { recall, remember } from "../ui/preferences.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request, whileOnline } from "../wire/connection.js";
import { forgetSpare, keepToken, spareTokens } from "../wire/token.js";

/** @typedef {{ token: string, player: P.Player }} Spare */

const MAX_PASSED_OVER = 16;

/** Those that the server knows. @type {Spare[]} */
let spares = [];

/** The ids of the players that were not chosen when the choice was put. */
const passedOver = () => recall("passed-over")?.split(" ") ?? [];

/** @param {P.Player} player */
function passOver({ id }) {
  remember("passed-over", [...new Set([id, ...passedOver()])].slice(0, MAX_PASSED_OVER).join(" "));
}

/** Makes this browser the player of a token. The present one becomes a spare. @param {string} token */
export async function become(token) {
  if (connection.player) passOver(connection.player);
  await keepToken(token);
  remember("signed-in-at", String(Date.now())); // For the other tabs.
  redirect(to("me"));
  location.reload();
}

async function identifySpares() {
  /** @type {Spare[]} */
  const known = [];
  for (const token of spareTokens()) {
    const found = await request("identify", { code: token }).catch(() => null);
    if (!found) continue; // It is tried again on the next connection.
    const { player, played } = found;
    const twice = [connection, ...known].some((each) => each.player?.id === player.id);
    if (twice || (!played && passedOver().includes(player.id))) await forgetSpare(token);
    else known.push({ token, player });
  }
  spares = known;
}

/** @param {Spare} spare */
async function forget(spare) {
  const text = "Only a passkey, a recovery code or another device can then bring that player back.";
  if (!(await ask("Forget that player here?", text, "Forget"))) return;
  spares = spares.filter((each) => each !== spare);
  await forgetSpare(spare.token);
}

/** Draws a row for each of the other players, on your page. */
export const drawSpares = () =>
  spares.map((spare) =>
    h(
      "div.setting.spare",
      { key: spare.player.id },
      h("div", h("strong", h("bdi", spare.player.name)), h("small", "Also kept in this browser.")),
      button("Forget", () => forget(spare), { look: ".small" }),
      button("Switch", () => become(spare.token), { look: ".small" }),
    ),
  );

function drawChoice() {
  const spare = spares.find(({ player }) => !passedOver().includes(player.id));
  return (
    spare &&
    h(
      "div.banner.spare",
      { key: "spare" },
      h("p", "This browser also has your player ", h("strong", h("bdi", spare.player.name)), "."),
      button("Not now", () => passOver(spare.player), { look: ".small" }),
      button("Switch", () => become(spare.token), { look: ".small.primary" }),
    )
  );
}

whileOnline(identifySpares);
addBanner(drawChoice);
addStylesheet(import.meta.resolve("./spares.css"));
