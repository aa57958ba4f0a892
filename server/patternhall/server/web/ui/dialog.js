// Questions that must be answered before anything else, in the browser's own modal dialog.

/** @import { Child } from "./dom.js" */
import { button } from "./controls.js";
import { h, render } from "./dom.js";

/**
 * @param {string} title
 * @param {Child} text
 * @param {string} [yes] the label of the button that agrees; without one there is only Close
 * @returns {Promise<boolean>}
 */
export function ask(title, text, yes) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-label", title);
  render(dialog, [
    h("h2", title),
    h("div.text", text),
    h(
      "div.buttons",
      button(yes ? "Cancel" : "Close", () => dialog.close()),
      yes && button(yes, () => dialog.close("yes"), { look: ".primary" }),
    ),
  ]);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** Answers any open question with no. */
export function dismissDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
