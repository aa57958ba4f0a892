// What the pages of a tournament and of its series both show.

/** @import * as P from "../protocol.js" */
import { withLinks } from "../site/links.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isModerator } from "../wire/bulletin.js";
import { siteUrl } from "../wire/site.js";

/** Anyone can organise, so only a moderator's links can be clicked. @param {P.TournamentListing} about */
export const drawDescription = ({ description, organiser }) =>
  description &&
  h(
    "p.prose.description",
    { dir: "auto" },
    isModerator(organiser.id) ? withLinks(description) : description,
  );

/** It has no `download`, so that a phone offers its calendar. @param {P.TournamentListing} about */
export const calendarLink = ({ tournament, status, starts_at }) =>
  status === "waiting" &&
  starts_at &&
  h(
    "a.button.small",
    { href: siteUrl(`tournaments/${tournament}.ics`) },
    icon("clock"),
    h("span", "Add to calendar"),
  );

/** @param {string} label @param {"tournaments" | "series"} folder @param {string} code */
export function csvLink(label, folder, code) {
  const download = `${folder === "series" ? folder : "standings"}-${code}.csv`;
  return h("a.button.small", { href: siteUrl(`${folder}/${code}.csv`), download }, label);
}
