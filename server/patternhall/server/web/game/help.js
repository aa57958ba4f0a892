// The parts that the games' help pages are made of.

/** @import { Child } from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { addStylesheet } from "../ui/stylesheets.js";

/** @param {string} title @param {...Child} content */
export function drawTopic(title, ...content) {
  return h("section.topic", { key: title }, h("h2", title), content);
}

/**
 * @param {Child} picture
 * @param {string} caption
 * @param {boolean} [matches] adds a tick or a cross
 */
export function drawFigure(picture, caption, matches) {
  const verdict = matches !== undefined && [
    icon(matches ? "check" : "cross"),
    h("span.unseen", matches ? "Matches: " : "No match: "),
  ];
  return h(
    "figure",
    picture,
    h("figcaption", { class: { yes: matches, no: matches === false } }, verdict, caption),
  );
}

export const drawLevels = () =>
  drawTopic(
    "Levels",
    h(
      "p",
      `The AI has eight levels, from 1, which overlooks a lot, to 8. After a win you are offered the
      next level, and after two losses in a row the one below. The home page remembers yours.`,
    ),
  );

/** @param {[keys: string[], effect: string][]} rows */
export function drawKeys(rows) {
  return drawTopic(
    "Keys",
    h(
      "table.facts",
      h(
        "tbody",
        rows.map(([keys, effect]) =>
          h(
            "tr",
            h(
              "th",
              { scope: "row" },
              keys.map((key) => h("kbd", key)),
            ),
            h("td", effect),
          ),
        ),
      ),
    ),
  );
}

addStylesheet(import.meta.resolve("./help.css"));
