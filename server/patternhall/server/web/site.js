// Where the site is. It may live under a path prefix, so no URL here begins with a slash.

/** A whole URL for one of the server's routes, such as `records/CODE`. @param {string} path */
export const siteUrl = (path) => new URL(path, new URL(".", location.href)).href;

/** The server's route that shows a chat app a preview of each screen, and then opens it. */
const PREVIEWED = { room: "r", watch: "watch", replay: "replay", tournament: "t" };

/** A link to share. @param {keyof typeof PREVIEWED} screen @param {string} code */
export const linkTo = (screen, code) => siteUrl(`${PREVIEWED[screen]}/${encodeURIComponent(code)}`);
