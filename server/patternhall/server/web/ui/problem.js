// A page for when there is nothing else to show.

/** @import { Screen } from "../registry/routes.js" */
import { to } from "../registry/routes.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

/** @param {string} title @param {string} text */
export function drawProblem(title, text) {
  return h(
    "div.lone",
    h("h1", title),
    h("p", text),
    button("Back to the hall", to(), { look: ".primary" }),
  );
}

/** @returns {Screen} */
export function openMissing() {
  return {
    title: () => "Not found",
    draw: () => drawProblem("Nothing here", "This address leads to no page."),
  };
}
