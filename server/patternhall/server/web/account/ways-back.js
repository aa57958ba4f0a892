// The rows in which a player adds a passkey or saves a recovery code.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
import { to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count } from "../ui/format.js";
import { notify, report } from "../ui/notices.js";
import { address, copy, save } from "../ui/share.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { connection, request } from "../wire/connection.js";
import { site } from "../wire/site.js";
import { PASSKEYS_WORK, addPasskey } from "./passkeys.js";

/** @param {string} title @param {string} text @param {Child} action */
export function drawRow(title, text, action) {
  return h("div.setting", { key: title }, h("div", h("strong", title), h("small", text)), action);
}

/** @param {AbortSignal} signal */
export function openWaysBack(signal) {
  /** @type {Expected<P.AccountPage>} */
  const account = new Expected();
  const refresh = () => account.expect(request("account", {}, signal));
  let code = "";

  /** @param {P.AccountPage} page */
  async function add({ passkeys }) {
    await addPasskey(/** @type {P.Player} */ (connection.player), passkeys).then(() => {
      notify("Your passkey is added.");
      return refresh();
    }, report);
  }

  /** @param {P.AccountPage} page */
  async function makeCode({ recovery_code }) {
    const text = "The one that you have now stops working.";
    if (recovery_code && !(await ask("Make a new recovery code?", text, "Make it"))) return;
    await request("recovery_code", {}, signal).then((reply) => {
      code = reply.code;
      return refresh();
    }, report);
  }

  void refresh();
  return {
    /** Fetches the ways back again, after they have all been revoked. */
    reset() {
      code = "";
      return refresh();
    },
    draw: () => [
      account.draw((page) => [
        PASSKEYS_WORK &&
          drawRow(
            "Passkey",
            page.passkeys.length
              ? `You have ${count(page.passkeys.length, "passkey")}.`
              : "Sign in on any device with your fingerprint, face or PIN.",
            button("Add a passkey", () => add(page), { look: ".small" }),
          ),
        drawRow(
          "Recovery code",
          page.recovery_code ? "You have one." : "Keep it somewhere safe. It never expires.",
          button(page.recovery_code ? "New code" : "Get a code", () => makeCode(page), {
            look: ".small",
          }),
        ),
      ]),
      code && drawCode(code),
    ],
  };
}

/** @param {string} code */
function drawCode(code) {
  const note = [
    `The recovery code of ${connection.player?.name} at ${site.name}:`,
    code,
    `Open ${address(to("link", code))} to sign in. Whoever has this code can become you.\n`,
  ].join("\n\n");
  return h(
    "div.invitation.recovery",
    { role: "status" },
    h("strong.code", code),
    h("p.aside", "Save it now: it is not shown again. Whoever has it can become you."),
    h(
      "div.buttons",
      button("Copy", () => copy(code, "Code")),
      button("Save as a file", () => save(new Blob([note]), "recovery-code.txt"), {
        icon: "download",
      }),
    ),
  );
}

addStylesheet(import.meta.resolve("./ways-back.css"));
