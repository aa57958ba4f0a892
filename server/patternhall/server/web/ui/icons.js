// Line icons on a 24 × 24 grid. They are decoration: the control around one carries its label.

import { h } from "./dom.js";

const SPEAKER = "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5z";
const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";

const PATHS = {
  back: "M15 5l-7 7l7 7",
  next: "M9 5l7 7l-7 7",
  first: "M18 5l-7 7l7 7M6 5v14",
  last: "M6 5l7 7l-7 7M18 5v14",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  cross: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  sound: `${SPEAKER}M15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12`,
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.8v.1`,
  clock: `${RING}M12 7v5l3 2`,
  person: "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M4.5 20.5c1-7 14-7 15 0",
  trophy: "M8 4h8v6a4 4 0 0 1-8 0zM8 6H4.5c0 3 1 5 4 5.5M16 6h3.5c0 3-1 5-4 5.5M12 14v6M8 20h8",
  bolt: "M13 3L5 13.5h6L10.5 21L19 10h-6z",
  flame: "M12 3c1 4 6 6 6 11.5a6 6 0 0 1-12 0c0-2 1-3.5 2-4.5c.5 1.5 1 2 2 2.5C9.5 9 10 5.5 12 3z",
  bulb: "M9 17c0-3-3-3.5-3-8a6 6 0 0 1 12 0c0 4.5-3 5-3 8zM10 20.5h4",
  flag: "M6 21V4h12l-2.5 4.5L18 13H6",
  again: "M4.5 12a7.5 7.5 0 1 0 2.5-5.6L4.5 9M4.5 4v5h5",
  share: "M12 15V4M8 7.5l4-4l4 4M5 13v7h14v-7",
  download: "M12 4v11M8 11.5l4 4l4-4M5 20h14",
  copy: "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
  eye: "M2.5 12C7 4 17 4 21.5 12C17 20 7 20 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5",
  shield: "M12 3l7.5 2.5v6c0 4.5-3 8-7.5 9.5c-4.5-1.5-7.5-5-7.5-9.5v-6z",
  pencil: "M4 20l1-4.5L16.5 4L20 7.5L8.5 19zM14 6.5l3.5 3.5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
}
