// `#/about`: the host's own words, and what the site stores. It needs no socket, so that a banned
// player can read it too.

import { addScreen } from "../registry/routes.js";
import { card } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { Refusal } from "../wire/refusal.js";
import { site } from "../wire/site.js";
import { withLinks } from "./links.js";

/** @returns {Promise<{ about: string[], stored: string[] }>} */
function fetchTexts() {
  return fetch("about.json")
    .then((reply) => reply.json())
    .catch(() => Promise.reject(new Refusal({ code: "unavailable", message: "" })))
    .finally(() => setTimeout(redraw));
}

/** @param {string[]} paragraphs */
const drawText = (paragraphs) =>
  paragraphs.map((text) => h("p.prose", { dir: "auto" }, withLinks(text)));

addScreen("about", () => {
  const texts = new Expected(fetchTexts());
  return {
    title: () => "About",
    draw: () =>
      h(
        "div.narrow",
        h("h1", "About ", h("bdi", site.name)),
        texts.draw(({ about, stored }) => [
          about.length > 0 && h("div.card", drawText(about)),
          site.contact && card("Contact", drawText([site.contact])),
          card("What is stored", drawText(stored)),
        ]),
      ),
  };
});
