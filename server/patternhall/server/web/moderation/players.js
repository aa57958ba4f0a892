// The moderators' tab for finding a player, and all that can be done to one.

/** @import * as P from "../protocol.js" */
import { allGames } from "../registry/catalogue.js";
import { go, to } from "../registry/routes.js";
import { button, card, textForm } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { longDay } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { isModerator } from "../wire/bulletin.js";
import { request } from "../wire/connection.js";
import { named } from "./actions.js";
import { linkedPlayer } from "../wire/site.js";
import { TIMES, carryOut, field, form, minutesOf, playerLink, select } from "./forms.js";

/** @param {AbortSignal} signal */
export function openPlayers(signal, name = "") {
  /** @type {Expected<P.FoundPlayers>} */
  const page = new Expected();
  const load = () => page.expect(request("find_players", { name }, signal));
  if (name) void load();

  const search = (/** @type {string} */ typed) =>
    typed === name ? load() : go(to("moderate", "players", linkedPlayer(typed) ?? typed));

  /** @param {P.FoundPlayers} reply */
  function drawFound({ found }) {
    if (!found.length) return h("p.empty", "Nobody has that in their name.");
    if (found[0].player.id === name) return drawPlayer(found[0], load);
    const rows = found.map((each) => h("li", playerLink(each.player), drawFacts(each)));
    return h("div.card", h("ul.entries", rows));
  }

  return () => [
    textForm({ label: "Part of a name, or an id", submit: "Find", value: name }, search),
    name && page.draw(drawFound),
  ];
}

/** @param {P.FoundPlayer} found */
function drawFacts({ player, seen_at, name_locked, banned, addresses }) {
  const seen = addresses.length ? "online" : `seen ${longDay(seen_at)}`;
  const facts = [player.id, seen, banned && "banned", name_locked && "name locked"];
  return h("small", facts.filter(Boolean).join(" · "));
}

/** @param {P.FoundPlayer} found @param {() => unknown} reload */
function drawPlayer(found, reload) {
  const { player, addresses } = found;
  return [
    h(
      "div.card",
      h("div", h("h2", nameTag(player)), drawFacts(found)),
      addresses.map((address) =>
        h(
          "div.setting",
          h("span.selectable", address),
          button("Ban the address…", to("moderate", "bans", address), { look: ".small" }),
        ),
      ),
    ),
    isModerator(player.id)
      ? h("p.aside", "Only the host can moderate a moderator.")
      : [drawName(found, reload), drawBan(found, reload), drawRankings(player)],
  ];
}

/** @param {P.FoundPlayer} found @param {() => unknown} reload */
function drawName({ player, name_locked }, reload) {
  /** @param {string | null} name @param {boolean} lock @param {string} done */
  const rename = (name, lock, done) =>
    carryOut(request("rename_player", { player: player.id, name, lock }), done, reload);
  return card(
    "Name",
    form(
      "Rename",
      ({ name }) => rename(name || null, true, "Renamed and locked."),
      field("New name", "name", { placeholder: "Leave empty for a made-up one" }),
      h("button.button", "Rename and lock"),
      name_locked && button("Unlock", () => rename(player.name, false, "Unlocked.")),
    ),
  );
}

/** @param {P.FoundPlayer} found @param {() => unknown} reload */
function drawBan({ player, banned }, reload) {
  const subject = player.id;
  /** @param {Record<string, string>} values */
  async function ban({ reason, time }) {
    if (await ask(`Ban ${named(player)}?`, "They resign their games at once.", "Ban"))
      await carryOut(
        request("ban", { subject, reason, minutes: minutesOf(time) }),
        "Banned.",
        reload,
      );
  }
  return card(
    "Ban",
    form(
      "Ban",
      ban,
      field("Reason, which they will read", "reason", { required: true }),
      select("For", "time", TIMES),
      h("button.button.danger", "Ban"),
      banned && button("Unban", () => carryOut(request("unban", { subject }), "Unbanned.", reload)),
    ),
  );
}

/** @param {P.Player} player */
function drawRankings(player) {
  const days = Array.from({ length: 7 }, (_, ago) =>
    new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10),
  );
  const boards = [
    ...allGames().map(({ id, name }) => [id, name]),
    ...days.map((day) => [day, `Daily of ${longDay(day)}`]),
  ];
  /** @param {Record<string, string>} values */
  const unlist = ({ board, undo }) =>
    carryOut(
      request("unlist", { player: player.id, board, undo: undo !== undefined }),
      undo === undefined ? "Unlisted." : "Listed again.",
    );
  return card(
    "Rankings",
    form(
      "Unlist",
      unlist,
      select("Board", "board", boards),
      h("button.button", "Unlist"),
      h("button.button", { name: "undo" }, "List again"),
    ),
  );
}
