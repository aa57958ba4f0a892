// A guest's identity: taking it to another device, replacing its token, and deleting it.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
import { remember } from "../preferences.js";
import { go, redirect, to } from "../routes.js";
import { addSection } from "../sections.js";
import { pastedAddress } from "../site.js";
import { button, card, textForm } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { wait } from "../ui/format.js";
import { notify, report } from "../ui/notices.js";
import { address, share } from "../ui/share.js";
import { request } from "../wire/connection.js";

/** @param {AbortSignal} signal */
function openAccount(signal) {
  /** @type {P.LinkCode | null} */
  let code = null;
  const makeLink = () => request("link", {}, signal).then((reply) => (code = reply), report);

  // These two take no signal: their replies must be acted on even if the player has moved on.
  async function replaceToken() {
    const text =
      "Every other device is signed out, and unused links stop working. This one stays signed in.";
    if (!(await ask("Replace your token?", text, "Replace"))) return;
    await request("replace_token", {}).then(({ token }) => {
      remember("token", token);
      code = null;
      notify("Your token is replaced.");
    }, report);
  }

  async function deletePlayer() {
    const text =
      "You resign your running games, and your name, ratings and streak are erased. This cannot be undone.";
    if (!(await ask("Delete this player?", text, "Delete"))) return;
    await request("delete_player", {}).then(() => {
      remember("token", null);
      redirect(to());
      location.reload();
    }, report);
  }

  return () =>
    card(
      "Account",
      h(
        "p.aside",
        "There is no sign-up. This browser holds a secret token that makes you this player.",
      ),
      drawRow(
        "Play on another device",
        "Get a link that signs it in as you.",
        button("Get a link", makeLink, { look: ".small" }),
      ),
      code && drawCode(code),
      drawRow(
        "Replace your token",
        "If someone else may have it.",
        button("Replace", replaceToken, { look: ".small" }),
      ),
      drawRow(
        "Delete this player",
        "Erase your name and rankings.",
        button("Delete", deletePlayer, { look: ".small.danger" }),
      ),
      textForm({ label: "Have a code from another device?", submit: "Use it" }, (text) =>
        go(pastedAddress(text, "link")),
      ),
    );
}

/** @param {string} title @param {string} text @param {Child} action */
function drawRow(title, text, action) {
  return h("div.setting", h("div", h("strong", title), h("small", text)), action);
}

/** @param {P.LinkCode} code */
function drawCode({ link, expires_ms }) {
  const url = address(to("link", link));
  return h(
    "div.invitation",
    { role: "status" },
    h("strong.code", link),
    h("span.selectable", url),
    h("p.aside", `It works once, within ${wait(expires_ms)}. Whoever opens it becomes you.`),
    button("Share the link", () => share(url, "Link"), { icon: "share" }),
  );
}

addSection("profile", 50, openAccount);
