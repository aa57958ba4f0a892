// `#/moderate/invitation/CODE`: the host's link, which makes this device's player a moderator.

/** @import { Screen } from "../registry/routes.js" */
import { redirect, to } from "../registry/routes.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { drawProblem } from "../ui/problem.js";
import { request } from "../wire/connection.js";

/** @param {AbortSignal} signal @param {string} code @returns {Screen} */
export function openInvitation(signal, code = "") {
  let refused = "";
  request("become_moderator", { link: code.slice(0, 64) }, signal).then(
    () => {
      notify("You are a moderator.");
      redirect(to("moderate"));
    },
    ({ code: cause }) => {
      refused =
        cause === "forbidden"
          ? "It is wrong, used or more than a day old. Ask the host for a new one."
          : "The server could not take it just now. Reload this page in a minute.";
    },
  );
  return {
    title: () => "Moderate",
    draw: () =>
      refused
        ? drawProblem("This link did not work", refused)
        : h("div.lone", h("h1", "Making you a moderator…")),
  };
}
