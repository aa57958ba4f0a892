// The host's site, and where it is. It may live under a path prefix, so no URL begins with a slash.

import { to } from "../registry/routes.js";

/**
 * The host's settings, which the server writes into the page.
 * @type {{ name: string, welcome: string, contact: string, origins: string[] }}
 */
export const site = JSON.parse(
  document.querySelector("meta[name=site]")?.getAttribute("content") ?? "",
);

/** Under `patternhall view`, where no link outlives the command and nobody reads a report. */
export const viewingFile = location.search === "?file";

/** A whole URL for one of the server's routes, such as `records/CODE`. @param {string} path */
export const siteUrl = (path) => new URL(path, new URL(".", location.href)).href;

/** The server's route that shows a chat app a preview of each screen, and then opens it. */
const PREVIEWED = { room: "r", watch: "watch", replay: "replay", tournament: "t" };

/** A link to share. @param {keyof typeof PREVIEWED} screen @param {string} code */
export const linkTo = (screen, code) => siteUrl(`${PREVIEWED[screen]}/${encodeURIComponent(code)}`);

/**
 * Where the text in a box for codes leads. A whole link leads where it would if it were opened.
 * @param {string} text
 * @param {string} screen the one that a bare code is for
 */
export function pastedAddress(text, screen) {
  const hash = /#\/[\w%/-]*/.exec(text);
  if (hash) return hash[0];
  const [, route, code] = /\/(\w+)\/([\w-]+)\/?[^\w\s/]*(?:[?\s]|$)/.exec(text) ?? [];
  const linked = Object.entries(PREVIEWED).find(([, name]) => name === route);
  return linked ? to(linked[0], code) : to(screen, text.replace(/\s/g, ""));
}
