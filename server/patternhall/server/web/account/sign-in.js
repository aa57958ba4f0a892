// `#/link/CODE`: become, on this device, the player whose code it is. Without a code it asks for
// one, or for a passkey.

/** @import { Screen } from "../registry/routes.js" */
import { addScreen, go, to } from "../registry/routes.js";
import { button, card, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { report } from "../ui/notices.js";
import { recall, remember } from "../ui/preferences.js";
import { connection, request } from "../wire/connection.js";
import { pastedAddress, site } from "../wire/site.js";
import { newSecret } from "../wire/token.js";
import { onOwnSocket } from "./own-socket.js";
import { PASSKEYS_WORK, usePasskey } from "./passkeys.js";
import { become } from "./spares.js";

/** Longer than any code, and short enough for the server to call it wrong, not malformed. */
const MAX_CODE = 64;

/** @param {string} code */
function signIn(code) {
  // The key is kept until the reply has come, so that the same link can be tried again.
  const key = recall("link-key") ?? newSecret();
  remember("link-key", key);
  return onOwnSocket((ask) => ask("hello", { link: code.slice(0, MAX_CODE), key })).then(
    ({ token }) => {
      remember("link-key", null);
      return become(token);
    },
    report,
  );
}

/** @param {string} text */
function usePasted(text) {
  const address = pastedAddress(text, "link");
  const [, screen, code] = address.split("/");
  return screen === "link" && code ? signIn(code) : go(address);
}

const KEPT = "If you have played in this browser, your page lets you switch back.";

/** @param {AbortSignal} signal @param {string} code @returns {Screen["draw"]} */
function openQuestion(signal, code) {
  const holder = new Expected(request("identify", { code }, signal));
  return () => {
    const player = holder.reply?.player;
    if (player && player.id === connection.player?.id) {
      return h(
        "div.lone",
        h("h1", "You are signed in already"),
        h("p", "This code is your own, and still works. Open it on your other device."),
        h("div.buttons", button("Your page", to("me"), { look: ".primary" })),
      );
    }
    const whom = player ? h("strong", h("bdi", player.name)) : "the player whose code this is";
    return h(
      "div.lone",
      h("h1", "Sign in on this device?"),
      h("p", "You become ", whom, ". ", KEPT),
      h(
        "div.buttons",
        button("Cancel", to()),
        button("Sign in", () => signIn(code), { look: ".primary" }),
      ),
    );
  };
}

function drawWays() {
  return h(
    "div.narrow",
    h("h1", "Sign in"),
    h("p.aside", "Get back a player that you had before. ", KEPT),
    PASSKEYS_WORK &&
      card(
        "With a passkey",
        h(
          "div.buttons",
          button("Use a passkey", () => usePasskey().then(become, report), { look: ".primary" }),
        ),
      ),
    card(
      "With a code",
      textForm({ label: "Recovery code or link", submit: "Sign in" }, usePasted),
      h(
        "p.aside",
        "No code? A device that is still signed in can make a link on your page. So can the host",
        site.contact ? [": ", h("bdi", site.contact)] : ".",
      ),
    ),
  );
}

addScreen("link", (signal, code = "") => ({
  title: () => "Sign in",
  draw: code ? openQuestion(signal, code) : drawWays,
}));
