// `#/link/CODE`: become, on this device, the player whose code it is. Without a code it asks for
// one, or for a passkey.

import { addScreen, redirect, to } from "../registry/routes.js";
import { button, card, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { remember } from "../ui/preferences.js";
import { connection, redeemLink } from "../wire/connection.js";
import { site } from "../wire/site.js";
import { keepToken } from "../wire/token.js";
import { PASSKEYS_WORK, usePasskey } from "./passkeys.js";

/** Longer than any code, and short enough for the server to call it wrong, not malformed. */
const MAX_TYPED = 64;

/** @param {Promise<string>} getting a token */
const become = (getting) =>
  getting.then(async (token) => {
    await keepToken(token);
    remember("signed-in-at", String(Date.now())); // For the other tabs.
    redirect(to("me"));
    location.reload();
  }, report);

/** @param {string} text a code, or anything with a link in it, such as the saved file */
const codeIn = (text) => (/#\/link\/([\w-]+)/.exec(text)?.[1] ?? text).slice(0, MAX_TYPED);

const drawWarning = () => [
  "This device stops being ",
  h("bdi", connection.player?.name ?? "its present guest"),
  ", and loses that player’s games and ratings.",
];

/** @param {string} code */
function drawQuestion(code) {
  return h(
    "div.lone",
    h("h1", "Sign in on this device?"),
    h("p", "You become the player whose code this is. ", drawWarning()),
    h(
      "div.buttons",
      button("Cancel", to()),
      button("Sign in", () => become(redeemLink(code)), { look: ".primary" }),
    ),
  );
}

function drawWays() {
  return h(
    "div.narrow",
    h("h1", "Sign in"),
    h("p.aside", "Get back a player that you had before. ", drawWarning()),
    PASSKEYS_WORK &&
      card(
        "With a passkey",
        h(
          "div.buttons",
          button("Use a passkey", () => become(usePasskey()), { look: ".primary" }),
        ),
      ),
    card(
      "With a code",
      textForm({ label: "Recovery code or link", submit: "Sign in" }, (text) =>
        become(redeemLink(codeIn(text))),
      ),
      h(
        "p.aside",
        "No code? A device that is still signed in can make a link on your page. So can the host",
        site.contact ? [": ", h("bdi", site.contact)] : ".",
      ),
    ),
  );
}

addScreen("link", (_signal, code = "") => ({
  title: () => "Sign in",
  draw: () => (code ? drawQuestion(code) : drawWays()),
}));
