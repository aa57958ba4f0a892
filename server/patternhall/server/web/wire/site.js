// The host's site, and where it is. It may live under a path prefix, so no URL begins with a slash.

import { to } from "../registry/routes.js";

/**
 * The host's settings, which the server writes into the page.
 * @type {{ name: string, welcome: string, contact: string, origins: string[], push: boolean, message_bytes: number }}
 */
export const site = JSON.parse(
  document.querySelector("meta[name=site]")?.getAttribute("content") ?? "",
);

/** Under `patternhall view`, where no link outlives the command and nobody reads a report. */
export const viewingFile = location.search === "?file";

/** A whole URL for one of the server's routes, such as `records/CODE`. @param {string} path */
export const siteUrl = (path) => new URL(path, new URL(".", location.href)).href;

/** The server's route that shows a chat app a preview of each screen, and then opens it. */
const PREVIEWED = { room: "r", watch: "watch", replay: "replay", tournament: "t", series: "s" };

/** A link to share. @param {keyof typeof PREVIEWED} screen @param {string} code */
export const linkTo = (screen, code) => siteUrl(`${PREVIEWED[screen]}/${encodeURIComponent(code)}`);

/** The screen for a bare code, by its length. A tournament's code is told apart on the room's. */
const SCREEN_OF_LENGTH = new Map([
  [10, "room"],
  [12, "link"],
  [20, "link"],
]);
/** Longer than any code, and short enough for the server to call it wrong, not malformed. */
const MAX_CODE = 64;

/** Undoes what editors and chat apps do: wide letters, long dashes and invisible marks. @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKC")
    .replace(/\p{Pd}|\u2212/gu, "-")
    .replace(/\p{Cf}/gu, "");

/** Where a link in some pasted text would lead if it were opened, or "". @param {string} pasted */
function linkedAddress(pasted) {
  const text = plain(pasted);
  const hash = /#\/[\w%/-]*/.exec(text);
  if (hash) return hash[0];
  const [, route, code] = /\/(\w+)\/([\w-]+)\/?[^\w\s/]*(?:[?\s]|$)/.exec(text) ?? [];
  const linked = Object.entries(PREVIEWED).find(([, name]) => name === route);
  return linked ? to(linked[0], code) : "";
}

/** The id in a pasted link to a player's page. @param {string} pasted */
export const linkedPlayer = (pasted) => /^#\/player\/(\w+)/.exec(linkedAddress(pasted))?.[1];

/**
 * Where the text in any box for codes leads. It may be any code or link, alone or in a sentence.
 * @param {string} pasted
 * @param {string} screen the one that says what is wrong with a text that holds neither
 */
export function pastedAddress(pasted, screen) {
  const linked = linkedAddress(pasted);
  if (linked) return linked;
  const text = plain(pasted);
  const bare = (/** @type {string} */ part) => part.replace(/[^A-Za-z0-9]/g, "");
  if (/^[0-9a-f]{16}$/.test(bare(text))) return to("player", bare(text));
  // In a sentence, only its capitals set a code apart from the words.
  const shouted = text.match(/\b[2-9A-HJKMNP-Z]{4,}(?:[ -]+[2-9A-HJKMNP-Z]{4,})*\b/g) ?? [];
  for (const code of [...shouted, text].map(bare)) {
    const known = SCREEN_OF_LENGTH.get(code.length);
    if (known) return to(known, code.toUpperCase());
  }
  return to(screen, bare(text).slice(0, MAX_CODE) || "-");
}
