// The form for a new tournament.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { GAMES, MODES, allGames, gameChoices } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { choice, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { request } from "../wire/connection.js";
import { FORMATS } from "./list.js";

const ABOUT = {
  swiss: "Each round you meet someone new with a score like yours. People can enter late.",
  "round-robin": "Everyone meets everyone. For a match between two, choose several games.",
  race: "Everyone runs the same board at once, and the best time wins.",
};
/** @type {[number, string][]} */
const ROUNDS = [
  [0, "Auto"],
  [3, "3"],
  [4, "4"],
  [5, "5"],
  [6, "6"],
  [7, "7"],
  [9, "9"],
];
/** @type {[number, string][]} */
const MATCHES = [1, 3, 5, 7, 9].map((games) => [games, `${games}`]);
/** @type {[number, string][]} */
const BREAKS = [
  [0, "None"],
  [10, "10 s"],
  [30, "30 s"],
  [120, "2 min"],
  [300, "5 min"],
];
/** @type {[P.TournamentListing["admits"], string][]} */
const ADMITS = [
  ["people", "People"],
  ["bots", "Bots"],
  ["both", "Both"],
];
/** @type {[boolean, string][]} */
const STARTS = [
  [false, "When I press Start"],
  [true, "At a set time"],
];

/** @param {string} game */
const raceMode = (game) => Object.keys(GAMES[game].modes).find((mode) => MODES[mode].seats > 2);

/** A full hour that is not too soon, as a `datetime-local` field writes it. */
function soon() {
  const local = Date.now() - new Date().getTimezoneOffset() * 60_000;
  return `${new Date(local + 5_400_000).toISOString().slice(0, 13)}:00`;
}

/** @param {AbortSignal} signal @returns {Screen} */
function openCreate(signal) {
  const form = {
    title: "",
    game: allGames()[0].id,
    format: /** @type {P.TournamentListing["format"]} */ ("swiss"),
    rounds: 0,
    games: 1,
    break_seconds: 30,
    admits: /** @type {P.TournamentListing["admits"]} */ ("both"),
    timed: false,
    time: soon(),
    listed: true,
    rated: false,
    playing: true,
  };
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let optionsForm = openOptions();
  let sending = false;

  function openOptions() {
    if (form.format === "race" && !raceMode(form.game)) form.format = "swiss";
    const mode = (form.format === "race" && raceMode(form.game)) || GAMES[form.game].matchMode;
    return { mode, form: MODES[mode].openOptions?.() };
  }

  /** @template {keyof typeof form} Name @param {Name} name */
  const set = (name) => (/** @type {(typeof form)[Name]} */ value) => {
    form[name] = value;
    const fitting = openOptions();
    if (fitting.mode !== optionsForm.mode) optionsForm = fitting;
  };

  async function create() {
    const { title, game, format, admits, listed, break_seconds } = form;
    const paired = format !== "race" && { games: form.games, rated: form.rated, break_seconds };
    const { tournament } = await request(
      "create_tournament",
      {
        ...{ title, game, format, admits, listed, key, ...paired },
        rounds: (format === "swiss" && form.rounds) || null,
        options: optionsForm.form?.options(true),
        starts_at: form.timed ? new Date(form.time).toISOString() : null,
      },
      signal,
    );
    if (form.playing && admits !== "bots")
      await request("enter", { tournament }, signal).catch(report);
    redirect(to("tournament", tournament));
  }

  async function submit() {
    if (sending) return;
    sending = true;
    await create().catch(report);
    sending = false;
  }

  /** @param {string} label @param {"title" | "time"} name @param {object} props */
  const field = (label, name, props) =>
    h(
      "label.field",
      { key: name },
      h("span", label),
      h("input", {
        ...props,
        required: true,
        initial: form[name],
        oninput: (event) => (form[name] = event.target.value),
      }),
    );

  function draw() {
    const race = form.format === "race";
    const formats = /** @type {[typeof form.format, string][]} */ (Object.entries(FORMATS));
    return h(
      "form.card.form",
      { onsubmit: submit },
      field("Title", "title", {
        maxlength: 60,
        placeholder: "Friday club night",
        autocomplete: "off",
      }),
      choice("Game", gameChoices(), form.game, set("game")),
      choice(
        "Format",
        formats.filter(([id]) => id !== "race" || raceMode(form.game)),
        form.format,
        set("format"),
      ),
      h("p.aside.under", ABOUT[form.format]),
      form.format === "swiss" && choice("Rounds", ROUNDS, form.rounds, set("rounds")),
      !race && choice("Each pairing is the best of", MATCHES, form.games, set("games")),
      optionsForm.form?.draw(true),
      !race && choice("Break between games", BREAKS, form.break_seconds, set("break_seconds")),
      choice("Who may enter", ADMITS, form.admits, set("admits")),
      choice("Start", STARTS, form.timed, set("timed")),
      form.timed && field("Start time", "time", { type: "datetime-local" }),
      toggle("List it on the home page, and not only by link", form.listed, set("listed")),
      !race && toggle("Rated", form.rated, set("rated")),
      form.admits !== "bots" && toggle("I play too", form.playing, set("playing")),
      h("button.button.primary", { "aria-disabled": sending }, "Create and get a link"),
    );
  }

  return {
    title: () => "New tournament",
    draw: () => h("div.narrow", h("h1", "New tournament"), draw()),
  };
}

addScreen("new-tournament", openCreate);
