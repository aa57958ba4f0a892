// The moderators' tabs that are lists: reports, bans and the log.

/** @import * as P from "../protocol.js" */
import { to } from "../registry/routes.js";
import { button, card } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, localTime } from "../ui/format.js";
import { request } from "../wire/connection.js";
import { REASONS, moderatePage } from "./actions.js";
import { TIMES, carryOut, field, form, minutesOf, openList, playerLink, select } from "./forms.js";

const look = ".small";

/** @type {Record<string, string>} */
const OPERATIONS = {
  link: "made a sign-in link for",
  grant: "gave the role to",
  revoke: "took the role from",
  rename: "renamed",
  ban: "banned",
  unban: "unbanned",
  unlist: "unlisted",
  relist: "listed again",
  close: "closed room",
  take_down: "took down tournament",
  edit_tournament: "edited tournament",
  set_result: "set a result in tournament",
  replay_pairing: "had a game replayed in tournament",
  pin: "pinned",
  unpin: "unpinned the announcement",
  pause_guests: "paused new guests",
  admit_guests: "admitted new guests again",
  dismiss_reports: "dismissed the reports of",
};

/** @param {AbortSignal} signal */
export function openReports(signal) {
  const list = openList(
    async (page) => (await request("reports", page, signal)).reported,
    "Nobody is reported.",
  );

  /** @param {P.ReportedPlayer} reported */
  function drawReported({ player, total, reports }) {
    const dismiss = () =>
      carryOut(request("dismiss_reports", { player: player.id }), "Dismissed.", list.reload);
    return h(
      "li",
      { key: player.id },
      h("div.setting", h("strong", playerLink(player)), h("small", count(total, "report"))),
      reports.map(({ reporter, reason, name, room, at }) =>
        h(
          "small",
          h("strong", REASONS[reason] ?? reason),
          name !== player.name && [" as ", h("bdi", name)],
          room && [" in ", h("a", { href: to("watch", room) }, room)],
          [" · ", playerLink(reporter), ` · ${localTime(at)}`],
        ),
      ),
      h(
        "div.buttons",
        button("Act", moderatePage(player), { look }),
        button("Dismiss", dismiss, { look }),
      ),
    );
  }
  return () => h("div.card", list.draw(drawReported));
}

/** @param {AbortSignal} signal */
export function openBans(signal, address = "") {
  const list = openList(
    async (page) => (await request("bans", page, signal)).bans,
    "Nobody is banned.",
  );

  /** @param {Record<string, string>} values */
  async function ban({ subject, reason, time }) {
    const text = "Everyone behind it is shut out, except moderators. It may be a whole school.";
    if (!(await ask(`Ban ${subject}?`, text, "Ban"))) return;
    const operation = request("ban", { subject, reason, minutes: minutesOf(time) });
    await carryOut(operation, "Banned.", list.reload);
  }

  /** @param {P.BanInForce} ban */
  function drawBan({ subject, player, reason, since, until }) {
    const unban = () => carryOut(request("unban", { subject }), "Unbanned.", list.reload);
    const times = [since && localTime(since), until ? `until ${localTime(until)}` : "no end"];
    return h(
      "li",
      { key: subject },
      h(
        "div.setting",
        h("strong", player ? playerLink(player) : subject),
        button("Unban", unban, { look }),
      ),
      reason && h("bdi", reason),
      h("small", times.filter(Boolean).join(" · ")),
    );
  }

  const network = { required: true, placeholder: "203.0.113.0/24", initial: address };
  return () => [
    card(
      "Ban a network",
      form(
        "Ban a network",
        ban,
        field("Address or network", "subject", network),
        field("Reason, which they will read", "reason", { required: true }),
        select("For", "time", TIMES),
        h("button.button.danger", "Ban"),
      ),
    ),
    card("Bans", list.draw(drawBan)),
  ];
}

/** @param {AbortSignal} signal */
export function openLog(signal) {
  const list = openList(
    async (page) => (await request("moderation_log", page, signal)).entries,
    "Nothing has been done yet.",
  );
  /** @param {P.AuditEntry} entry */
  const drawEntry = ({ at, by, operation, subject, player, detail }) =>
    h(
      "li",
      h(
        "p",
        by ? playerLink(by) : "The host",
        ` ${OPERATIONS[operation] ?? operation} `,
        player ? playerLink(player) : subject,
      ),
      detail && h("bdi.aside", detail),
      h("small", localTime(at)),
    );
  return () => h("div.card", list.draw(drawEntry));
}
