// The switch for notifications on your page, and their offer when they would first help.

import { here } from "../registry/routes.js";
import { addBanner, addSection } from "../registry/sections.js";
import { button, card, toggle } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { recall, remember } from "../ui/preferences.js";
import { addStylesheet, stylesheetsLoaded } from "../ui/stylesheets.js";
import { listen } from "../wire/connection.js";
import * as device from "./device.js";
import { wouldHelp } from "./index.js";

/** From a tap until the browser and the server have answered. */
let switchingOn = false;

/** @param {boolean} on */
async function set(on) {
  remember("push-offered", "true");
  switchingOn = on;
  await (on ? device.switchOn() : device.switchOff()).finally(() => (switchingOn = false));
  redraw();
}

function drawSwitch() {
  device.keepSubscribed(); // This is the page on which the token is replaced.
  return card(
    "Notifications",
    !device.obstacle() && toggle("Notify me on this device", switchingOn || device.isOn(), set),
    h(
      "p.aside",
      device.obstacle() ||
        "While you are away, you hear of your turn in a slow game, a challenge, a friend who joins your game, and your tournaments.",
    ),
  );
}

function drawOffer() {
  if (recall("push-offered") || !wouldHelp() || here()[0] === "me") return null;
  const close = () => remember("push-offered", "true");
  const look = ".small";
  if (device.needsHomeScreen())
    return h(
      "div.banner.push-offer",
      { key: "push" },
      h("p", device.obstacle()),
      button("Close", close, { look }),
    );
  if (device.obstacle()) return null;
  return h(
    "div.banner.push-offer",
    { key: "push" },
    h("p", "Get a notification when it is time to play?"),
    button("Notify me", () => set(true), { look: ".small.primary" }),
    button("No thanks", close, { look }),
  );
}

addStylesheet(import.meta.resolve("./offer.css"));
await stylesheetsLoaded();

addSection("profile", 42, () => drawSwitch);
addBanner(drawOffer);

listen("welcome", device.keepSubscribed);
document.addEventListener("visibilitychange", device.clearNotifications);
device.keepSubscribed();
void device.clearNotifications();
redraw();
