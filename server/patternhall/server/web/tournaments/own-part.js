// Your part in a tournament: entering, what comes next, and withdrawing.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Shown } from "./follow.js" */
import { drawOfferLine } from "../learning/offer.js";
import { to } from "../registry/routes.js";
import { button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, ordinal } from "../ui/format.js";
import { nameTag } from "../ui/names.js";
import { connection } from "../wire/connection.js";
import { timer } from "./waits.js";
import { entrantTag, isOpen } from "./words.js";

const LEFT = {
  withdrawn: "You have withdrawn.",
  dropped: "You were dropped, because you missed two games or let them run out.",
  removed: "The organiser has removed you.",
};

/** @param {Shown} shown */
export function drawOwnPart(shown) {
  const { about, rows, me = "", send } = shown;
  const own = rows.get(me);
  const entered = own?.status === "entered";
  const applied = shown.applicants.some(({ player }) => player.id === me);
  const live = ownPairing(shown)?.live;
  if (about.status === "over") {
    const place = own && about.round > 0 && finalPlace(shown, own);
    return place && h("section.card.own-part", h("p", h("strong", place)));
  }

  async function withdraw() {
    const text = "You keep your points, and get no more games. One that is under way still counts.";
    if (applied || about.status === "waiting" || (await ask("Withdraw?", text, "Withdraw")))
      await send("withdraw");
  }

  const closed = entered ? "" : whyClosed(shown);
  const left = own && own.status !== "entered" && LEFT[own.status];
  const may = !entered && !applied && !closed;
  const news = applied ? "You have asked to enter." : left || closed || "Entries are open.";
  return h(
    "section.card.own-part",
    { "aria-label": "Your part" },
    h(
      "div",
      h(
        "p",
        h("strong", entered ? ownNews(shown) : news),
        " ",
        applied && "The organiser has yet to admit you. ",
        whatNext(shown),
      ),
      about.approval && !entered && !closed && !shown.organising && drawKnownAs(),
      !closed &&
        (entered || !shown.organising) &&
        h("p.aside", "Each game opens by itself, on any page of this site. ", absence(about)),
      !closed && about.status === "waiting" && drawOfferLine(about.game),
    ),
    h(
      "div.buttons",
      live && button("Go to your game", to("room", live), { look: ".primary" }),
      may && button(own ? "Enter again" : "Enter", () => send("enter"), { look: ".primary" }),
      (entered || applied) && button("Withdraw", withdraw),
    ),
  );
}

const drawKnownAs = () =>
  h(
    "p.aside",
    "The organiser admits each entrant, and knows you as ",
    h("strong", nameTag(connection.player ?? null)),
    ". ",
    h("a", { href: to("me") }, "Change your name"),
  );

/** @param {P.TournamentListing} about */
function absence({ format, no_show_seconds, wait_seconds }) {
  const limit = count(no_show_seconds, "second");
  if (format === "race") return `Be there within ${limit} of the start, or you forfeit.`;
  const rounds =
    format === "swiss"
      ? `If you are away, a round waits ${count(wait_seconds ?? 0, "second")} and then goes on without you. `
      : "";
  return `${rounds}Take your first turn within ${limit}, or you forfeit. Miss two games, and you are dropped.`;
}

/** A game that is played again may stand beside this round's. @param {Shown} shown */
function ownPairing({ about, pairings, me = "" }) {
  const own = pairings.filter(({ players }) => players.includes(me));
  return (
    own.find(({ live }) => live) ??
    own.find(({ points }) => !points) ??
    own.find(({ round }) => round === about.round)
  );
}

/** @param {Shown} shown @param {P.TournamentStanding} own */
function finalPlace({ about, standings }, own) {
  if (own.unplaced) return "You have no place in the standings.";
  if (about.format === "race" && !own.time_ms) return "You did not finish.";
  const shared = standings.some((row) => row !== own && row.rank === own.rank);
  return `You came ${shared ? "joint " : ""}${ordinal(own.rank)} of ${about.entrants}.`;
}

/** @param {Shown} shown */
function whyClosed({ about, rows, me = "" }) {
  const own = rows.get(me);
  const back = own && about.format === "round-robin" && about.round !== about.rounds;
  if (own?.status === "removed") return LEFT.removed;
  if (about.admits === "bots") return "This one is for bots.";
  if (!isOpen(about) && !back) return "Entries have closed.";
  return !own && about.entrants >= about.capacity ? "It is full." : "";
}

/** @param {Shown} shown @returns {Child} */
function ownNews(shown) {
  const { about, rows, me = "" } = shown;
  const pairing = ownPairing(shown);
  if (!pairing) return about.status === "waiting" ? "You are in." : "You play from the next round.";
  if (about.format === "race")
    return rows.get(me)?.finished ? "You have finished." : "The race is on.";
  const rival = entrantTag(rows.get(pairing.players.find((id) => id !== me) ?? ""));
  if (!rival && pairing.absent.length) return "You missed this round, and play from the next.";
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
  const countdown = (what, ms) => [`${what} in `, timer(ms), "."];
  // Why it waits stands in a card of its own.
  if (about.paused || about.held) return null;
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
