// A tournament's link as a QR code. The server works out the squares.

import { h, redraw } from "../ui/dom.js";
import { whileOnline } from "../wire/connection.js";
import { linkTo, siteUrl } from "../wire/site.js";

/** The light squares that a scanner needs around the code. */
const MARGIN = 4;
const RETRY_MS = 10_000;

/** @param {string} tournament @param {AbortSignal} signal */
export function openQrCode(tournament, signal) {
  /** @type {{ link: string, picture: ReturnType<typeof drawSquares> | null }} */
  const code = { link: linkTo("tournament", tournament), picture: null };

  async function load() {
    if (code.picture || signal.aborted) return;
    const headers = { "Patternhall-Site": siteUrl("") };
    const url = siteUrl(`tournaments/${encodeURIComponent(tournament)}.qr`);
    const reply = await fetch(url, { headers, signal }).catch(() => null);
    if (reply?.ok) {
      const { link, rows } = await reply.json();
      Object.assign(code, { link, picture: drawSquares(rows) });
      redraw();
    } else if (reply && reply.status > 404) setTimeout(load, RETRY_MS);
  }

  whileOnline(load, signal);
  return code;
}

/** @param {string[]} rows */
function drawSquares(rows) {
  const size = rows.length + 2 * MARGIN;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  const props = { role: "img", "aria-label": "QR code of the link" };
  return h(
    "svg.qr",
    { ...props, viewBox: `${-MARGIN} ${-MARGIN} ${size} ${size}` },
    h("path", { d: runs.join("") }),
  );
}
