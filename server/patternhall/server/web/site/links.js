// Makes the addresses in a trusted text into links. Only the host's and moderators' words are.

/** @import { Child } from "../ui/dom.js" */
import { h } from "../ui/dom.js";

/** An address may hold a pair of brackets, and does not end in a sentence's punctuation. */
const PART = String.raw`[^\s<>"“”«»()\p{Cf}。，、]`;
const WEB = String.raw`\b(?:https?://|www\.)(?:${PART}|\(${PART}*\))+(?<![.,;:!?'’\]*])`;
const MAIL = String.raw`(?<![\w.+-])[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+`;
const ADDRESS = new RegExp(`(${WEB}|${MAIL})`, "iu");

/** @param {string} text @returns {Child[]} */
export const withLinks = (text) =>
  text.split(ADDRESS).map((part, index) => (index % 2 ? drawLink(part) : part));

/** @param {string} address */
function drawLink(address) {
  const scheme = /^https?:/i.test(address) ? "" : /^www\./i.test(address) ? "https://" : "mailto:";
  const href = scheme + address;
  // Another site opens in a new tab, so that a game in this one goes on.
  const away = scheme !== "mailto:" && !href.startsWith(`${location.origin}/`);
  return h("a.written", { href, target: away && "_blank", rel: "noreferrer" }, address);
}
