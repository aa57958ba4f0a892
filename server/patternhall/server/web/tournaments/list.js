// Tournaments in lists and in words, and the home page's section of them.

/** @import * as P from "../protocol.js" */
/** @import { OpenSection } from "../sections.js" */
import { GAMES, isKnown } from "../catalogue.js";
import { to } from "../routes.js";
import { addSection } from "../sections.js";
import { button, card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { count, localTime } from "../ui/format.js";
import { listen, request, unsubscribe, whileOnline } from "../wire/connection.js";

export const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", race: "Race" };
const SHOWN = 5;

/** @param {P.TournamentListing} about */
export function stage({ status, paused, round, rounds, starts_at, ending }) {
  if (status === "over")
    return ending === "finished" ? "Finished" : `It was ${round ? "ended early" : "called off"}`;
  if (paused) return "Paused";
  if (status === "playing") return rounds === 1 ? "Under way" : `Round ${round} of ${rounds}`;
  return starts_at ? `Starts ${localTime(starts_at)}` : "Open for entries";
}

/** @param {P.TournamentListing} about @param {string} [note] in place of the button */
export function drawTournament(about, note) {
  const { tournament, game, format, entrants, admits } = about;
  const facts = [stage(about), GAMES[game].name, FORMATS[format], count(entrants, "entrant")];
  if (admits !== "both") facts.push(`${admits} only`);
  return h(
    "li",
    { key: tournament },
    h(
      `a.${game}`,
      { href: to("tournament", tournament) },
      h("span.emblem"),
      h("div", h("strong.seated", h("bdi", about.title)), h("small", facts.join(" · "))),
      note ? h("strong", note) : h("span.button.small", "Open"),
    ),
  );
}

/** @type {OpenSection} */
function openComing(signal) {
  /** @type {Expected<Pick<P.TournamentList, "tournaments">>} */
  const listed = new Expected();
  /** @type {Expected<P.TournamentHistoryPage>} */
  const history = new Expected();
  let all = false;
  const readOwn = () => history.expect(request("tournament_history", {}, signal));

  /** One of your own that leaves the list has probably ended. @param {P.TournamentsChanged} now */
  function listChanged(now) {
    const gone = new Set(listed.reply?.tournaments.map(({ tournament }) => tournament));
    for (const { tournament } of now.tournaments) gone.delete(tournament);
    listed.reply = now;
    if (history.reply?.entries.some(({ about }) => gone.has(about.tournament))) void readOwn();
  }

  whileOnline(() => {
    void listed.expect(request("tournaments", { follow: true }, signal));
    void readOwn();
  }, signal);
  listen("tournaments", listChanged, signal);
  signal.addEventListener("abort", () => unsubscribe({ type: "unfollow_tournaments" }));

  /** Your own come first, listed or not. @param {Pick<P.TournamentList, "tournaments">} list */
  function drawList({ tournaments }) {
    const own = (history.reply?.entries ?? []).map(({ about }) => about);
    const byCode = new Map([...own, ...tournaments].map((about) => [about.tournament, about]));
    const coming = [...byCode.values()].filter(
      (about) => about.status !== "over" && isKnown(about),
    );
    if (!coming.length) return h("p.empty", "None is coming up. Anyone can organise one.");
    return [
      h(
        "ul.rows",
        coming.slice(0, all ? undefined : SHOWN).map((about) => drawTournament(about)),
      ),
      !all && coming.length > SHOWN && button("Show more", () => (all = true), { look: ".small" }),
    ];
  }

  return () =>
    card(
      "Tournaments",
      listed.draw(drawList),
      h("div.buttons", button("New tournament", to("new-tournament"), { icon: "trophy" })),
    );
}

addSection("home", 35, openComing);
