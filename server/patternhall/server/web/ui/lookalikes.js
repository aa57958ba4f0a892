// Telling apart the players on one screen whose names look the same.

import { connection } from "../wire/connection.js";
import { siteUrl } from "../wire/site.js";
import { redraw } from "./dom.js";

const MAX_NAMES = 20_000;
const SHORTEST_TAG = 4;

/**
 * Unicode's confusables. Those of ASCII do until another character shows.
 * @type {Record<string, string>}
 */
let prototypes = { 0: "O", 1: "l", I: "l", i: "l", "|": "l", m: "rn" };
let fetched = false;
/** The skeleton of each name drawn on this screen. @type {Map<string, string>} */
const skeletons = new Map();
/** The ids of those who were drawn with each skeleton. @type {Map<string, Set<string>>} */
const wearers = new Map();

/**
 * Reduces a name to how it looks, like `skeleton` in the server's `confusables.py`.
 * @param {string} name
 */
export function skeleton(name) {
  /** @param {string} text */
  const translate = (text) => Array.from(text, (each) => prototypes[each] ?? each).join("");
  const plain = translate(translate(name.normalize("NFD")).normalize("NFKD"));
  const text = translate(plain.toLowerCase().normalize("NFD"))
    .toLowerCase()
    .replace(/[\p{Default_Ignorable_Code_Point}\p{Script=Inherited}]/gu, "");
  return text.replace(/[^\p{L}\p{N}\p{M}]/gu, "") || text.replace(/\P{So}/gu, "");
}

async function fetchPrototypes() {
  fetched = true;
  const table = await fetch(siteUrl("confusables.json"))
    .then((reply) => (reply.ok ? reply.json() : null))
    .catch(() => null);
  // After a failure, the next screen asks again.
  if (!table) return addEventListener("hashchange", () => (fetched = false), { once: true });
  prototypes = table;
  forget();
  redraw();
}

function forget() {
  skeletons.clear();
  wearers.clear();
}

/** Gives the ids of all who look the same. @param {{ id: string, name: string }} player */
function note({ id, name }) {
  const looks = skeletons.get(name) ?? skeleton(name);
  const ids = wearers.get(looks) ?? new Set();
  // Their twin may be drawn already.
  if (ids.size && !ids.has(id)) redraw();
  skeletons.set(name, looks);
  wearers.set(looks, ids.add(id));
  return ids;
}

/**
 * The start of a player's id, such as `#89d4`, if they look like someone else here, or like "You".
 * It is as long as it takes to differ, so a matching id cannot be fished for.
 * @param {{ id: string, name: string }} player
 */
export function lookalikeTag(player) {
  if (skeletons.size > MAX_NAMES) forget();
  if (!fetched && /[^ -~]/.test(player.name)) void fetchPrototypes();
  note({ id: "", name: "You" });
  if (connection.player) note(connection.player);
  const twins = [...note(player)].filter((id) => id !== player.id);
  let length = SHORTEST_TAG;
  const alike = (/** @type {string} */ twin) => twin.startsWith(player.id.slice(0, length));
  while (length < player.id.length && twins.some(alike)) length += 1;
  return twins.length ? `#${player.id.slice(0, length)}` : "";
}

addEventListener("hashchange", forget);
