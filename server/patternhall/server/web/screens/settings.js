// Your name and this browser's settings, on your page.

import { allGames } from "../registry/catalogue.js";
import { addSection } from "../registry/sections.js";
import { card, choice, preferenceToggle, textForm } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { preferences, setPreference } from "../ui/preferences.js";
import { connection, request } from "../wire/connection.js";

/** @param {AbortSignal} signal */
function openSettings(signal) {
  /** @param {string} name */
  const rename = (name) =>
    request("rename", { name }, signal).then(({ player }) => {
      connection.player = player;
      notify("Your name is changed.");
    }, report);

  return () =>
    card(
      "Settings",
      h(
        "div.form",
        textForm({ label: "Your name", submit: "Rename", value: connection.player?.name }, rename),
        choice(
          "Theme",
          [
            ["auto", "As the system"],
            ["light", "Light"],
            ["dark", "Dark"],
          ],
          preferences.theme,
          (theme) => setPreference("theme", theme),
        ),
        preferenceToggle("Sound", "sound"),
        allGames().map((game) => game.drawSettings?.()),
        preferenceToggle("Single-key shortcuts", "shortcuts"),
      ),
    );
}

addSection("profile", 40, openSettings);
