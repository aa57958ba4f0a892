// The account on your page: ways back to it, other devices, its data, its token, and deleting it.

/** @import * as P from "../protocol.js" */
import { redirect, to } from "../registry/routes.js";
import { addSection } from "../registry/sections.js";
import { button, card } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { wait } from "../ui/format.js";
import { notify, report } from "../ui/notices.js";
import { address, share } from "../ui/share.js";
import { connection, listen, request } from "../wire/connection.js";
import { forgetToken, keepToken, proposeToken } from "../wire/token.js";
import { downloadData } from "./download.js";
import { drawSpares } from "./spares.js";
import { drawRow, openWaysBack } from "./ways-back.js";

/** @param {AbortSignal} signal */
function openAccount(signal) {
  /** @type {P.LinkCode | null} */
  let code = null;
  const waysBack = openWaysBack(signal);
  let expiry = 0;
  const makeLink = () =>
    request("link", {}, signal).then((reply) => {
      code = reply;
      clearTimeout(expiry);
      expiry = setTimeout(() => dropLink("The link has expired."), reply.expires_ms);
    }, report);

  /** @param {string} why */
  function dropLink(why) {
    if (code && !signal.aborted) notify(why);
    code = null;
  }
  listen("linked", () => dropLink("The other device is signed in."), signal);

  // These two take no signal: their replies must be acted on even if the player has moved on.
  async function replaceToken() {
    const text =
      "Every other device is signed out. Your passkeys, recovery code and unused links stop working too, since an intruder could have made them: add new ones afterwards. This device stays signed in.";
    if (!(await ask("Replace your token?", text, "Replace"))) return;
    await request("replace_token", { token: proposeToken() }).then(async ({ token }) => {
      await keepToken((connection.token = token));
      code = null;
      notify("Your token is replaced.");
      void waysBack.reset();
    }, report);
  }

  async function deletePlayer() {
    const text =
      "You resign your running games. Your name, ratings, streak, passkeys and recovery code are erased. This cannot be undone.";
    if (!(await ask("Delete this player?", text, "Delete"))) return;
    await request("delete_player", {}).then(async () => {
      await forgetToken();
      redirect(to());
      location.reload();
    }, report);
  }

  return () =>
    card(
      "Account",
      h(
        "p.aside",
        "There is no sign-up. This browser holds a secret token that makes you this player. A passkey or a recovery code brings you back if it is lost.",
      ),
      waysBack.draw(),
      drawRow(
        "Play on another device",
        "Get a link that signs it in as you.",
        button("Get a link", makeLink, { look: ".small" }),
      ),
      code && drawCode(code),
      drawRow(
        "Be another player",
        "With a passkey or a code.",
        button("Sign in", to("link"), { look: ".small" }),
      ),
      drawSpares(),
      drawRow(
        "Your data",
        "All that this site stores about you.",
        button("Download", downloadData, { look: ".small" }),
      ),
      drawRow(
        "Replace your token",
        "If someone else may have it, a passkey or your code.",
        button("Replace", replaceToken, { look: ".small" }),
      ),
      drawRow(
        "Delete this player",
        "Erase your name and rankings.",
        button("Delete", deletePlayer, { look: ".small.danger" }),
      ),
    );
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
