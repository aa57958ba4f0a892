// Saving all that the server stores about this player, as one JSON file.

import { notify } from "../ui/notices.js";
import { save } from "../ui/share.js";
import { connection } from "../wire/connection.js";

/** @typedef {{ data: Record<string, unknown[]>, more: boolean }} Page */

/** @param {number} number @returns {Promise<Page>} */
async function fetchPage(number) {
  const headers = { Authorization: `Bearer ${connection.token}` };
  const reply = await fetch(`account/data/${number}`, { headers });
  if (reply.status === 429 && number > 0) {
    await new Promise((done) => setTimeout(done, 1000 * Number(reply.headers.get("Retry-After"))));
    return fetchPage(number);
  }
  if (!reply.ok) throw new Error(reply.statusText);
  return reply.json();
}

export async function downloadData() {
  /** @type {Page["data"]} */
  const all = {};
  try {
    for (let number = 0, more = true; more; number++) {
      const page = await fetchPage(number);
      for (const [name, rows] of Object.entries(page.data)) (all[name] ??= []).push(...rows);
      more = page.more;
    }
  } catch {
    return notify("Your data could not be fetched. Try again in a moment.", true);
  }
  save(new Blob([JSON.stringify(all, null, 2)]), "my-data.json");
}
