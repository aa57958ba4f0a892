// `#/link/CODE`: become, on this device, the player who made the code.

/** @import { Screen } from "../routes.js" */
import { remember } from "../preferences.js";
import { addScreen, redirect, to } from "../routes.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { connection, redeemLink } from "../wire/connection.js";

/** @param {AbortSignal} _signal @returns {Screen} */
function openLink(_signal, code = "") {
  const signIn = () =>
    redeemLink(code).then((token) => {
      remember("token", token);
      redirect(to("me"));
      location.reload();
    }, report);

  return {
    title: () => "Sign in",
    draw: () =>
      h(
        "div.lone",
        h("h1", "Sign in on this device?"),
        h(
          "p",
          "This device becomes the player who made the link. It stops being ",
          h("bdi", connection.player?.name ?? "its present guest"),
          ", and loses that player’s games and ratings.",
        ),
        h("div.buttons", button("Cancel", to()), button("Sign in", signIn, { look: ".primary" })),
      ),
  };
}

addScreen("link", openLink);
