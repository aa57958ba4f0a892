// Your part in a tournament: entering, what comes next, and withdrawing.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Shown } from "./page.js" */
import { drawOfferLine } from "../learning/offer.js";
import { to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, ordinal, stopwatch, wait } from "../ui/format.js";
import { entrantTag } from "./words.js";

const LEFT = {
  withdrawn: "You have withdrawn.",
  dropped: "You were dropped, because you missed two games.",
  removed: "The organiser has removed you.",
};

/** @param {Shown} shown */
export function drawOwnPart(shown) {
  const { about, rows, me = "", pairings, send } = shown;
  const own = rows.get(me);
  const entered = own?.status === "entered";
  const live = pairings.find(({ players }) => players.includes(me))?.live;
  if (about.status === "over") {
    const place = own && about.round > 0 && finalPlace(shown, own);
    return place && h("section.card.own-part", h("p", h("strong", place)));
  }

  async function withdraw() {
    const text = "You keep your points, and get no more games. One that is under way still counts.";
    if (about.status === "waiting" || (await ask("Withdraw?", text, "Withdraw")))
      await send("withdraw");
  }

  const closed = entered ? "" : whyClosed(shown);
  const left = own && own.status !== "entered" && LEFT[own.status];
  const limit = count(about.no_show_seconds, "second");
  const absence =
    about.format === "race"
      ? `Be there within ${limit} of the start, or you forfeit.`
      : `Be there within ${limit} and take your first turn, or you forfeit. Miss two games, and you are dropped.`;
  return h(
    "section.card.own-part",
    { "aria-label": "Your part" },
    h(
      "div",
      h(
        "p",
        h("strong", entered ? ownNews(shown) : left || closed || "Entries are open."),
        " ",
        whatNext(shown),
      ),
      !closed && h("p.aside", "Each game opens by itself, on any page of this site. ", absence),
      !closed && about.status === "waiting" && drawOfferLine(about.game),
    ),
    h(
      "div.buttons",
      live && button("Go to your game", to("room", live), { look: ".primary" }),
      !entered &&
        !closed &&
        button(own ? "Enter again" : "Enter", () => send("enter"), { look: ".primary" }),
      entered && button("Withdraw", withdraw),
    ),
  );
}

/** @param {Shown} shown @param {P.TournamentStanding} own */
function finalPlace({ about, standings }, own) {
  if (about.format === "race" && !own.time_ms) return "You did not finish.";
  if (about.format === "race" && !own.time_ms) return "You did not finish.";
  const shared = standings.some((row) => row !== own && row.rank === own.rank);
  return `You came ${shared ? "joint " : ""}${ordinal(own.rank)} of ${about.entrants}.`;
}

/** @param {Shown} shown */
function whyClosed({ about, rows, me = "" }) {
  const own = rows.get(me);
  const late = about.format === "swiss" || (own && about.format === "round-robin");
  if (own?.status === "removed") return LEFT.removed;
  if (about.admits === "bots") return "This one is for bots.";
  if (about.status === "playing" && (!late || about.round === about.rounds))
    return "Entries have closed.";
  return !own && about.entrants >= about.capacity ? "It is full." : "";
}

/** @param {Shown} shown @returns {Child} */
function ownNews({ about, pairings, rows, me = "" }) {
  const pairing = pairings.find(({ players }) => players.includes(me));
  if (!pairing) return about.status === "waiting" ? "You are in." : "You play from the next round.";
  if (about.format === "race") return "The race is on.";
  const rival = entrantTag(rows.get(pairing.players.find((id) => id !== me) ?? ""));
  if (!rival)
    return about.format === "swiss" ? "You have a bye, worth a point." : "You sit this round out.";
  if (!pairing.points)
    return [pairing.live ? "You are playing " : "Your next game is against ", rival, "."];
  const [ours, theirs] = pairing.players[0] === me ? pairing.points : pairing.points.toReversed();
  if (pairing.absent.includes(me)) return ["You forfeited against ", rival, "."];
  return [
    ours > theirs ? "You beat " : ours < theirs ? "You lost to " : "You drew with ",
    rival,
    ".",
  ];
}

/** @param {Shown} shown @returns {Child} */
function whatNext({ about, pairings, next_ms, organising, me = "" }) {
  const open = pairings.filter(({ points }) => !points);
  const own = open.find(({ players }) => players.includes(me));
  /** @param {string} what @param {number} ms */
  const countdown = (what, ms) => [
    `${what} in `,
    h("span", { role: "timer" }, ms < 3_600_000 ? stopwatch(ms + 999) : wait(ms)),
    ".",
  ];
  if (about.paused) return "The organiser has paused it, so no new game begins.";
  if (about.status === "waiting") {
    if (next_ms === null)
      return `It begins when ${organising ? "you press Start" : "the organiser starts it"}.`;
    return next_ms ? countdown("It starts", next_ms) : "It starts once two have entered.";
  }
  if (own) return !own.live && next_ms !== null && countdown("It begins", next_ms);
  if (open.length)
    return (
      about.format !== "race" &&
      `${count(open.length, "pairing")} of this round ${open.length > 1 ? "are" : "is"} still on.`
    );
  return next_ms !== null && countdown("The next round begins", next_ms);
}
