// The form for a tournament: a new one, the next of a series, or one that is being edited.

/** @import * as P from "../protocol.js" */
import { GAMES, MODES, allGames, gameChoices } from "../registry/catalogue.js";
import { choice, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Refusal } from "../wire/refusal.js";
import { FORMATS } from "./list.js";
import { inField, soon, withOffset } from "./times.js";

/**
 * @typedef {ReturnType<typeof valuesOf>} Values
 * @typedef {ReturnType<ReturnType<typeof openForm>["fields"]>} Fields
 */

const ABOUT = {
  swiss: "Each round you meet someone new with a score like yours. People can enter late.",
  "round-robin": "Everyone meets everyone. For a match between two, choose several games.",
  race: "Everyone runs the same board at once, and the best time wins.",
};
const ROUNDS = [0, 3, 4, 5, 6, 7, 9];
const MATCHES = [1, 3, 5, 7, 9];
const BREAKS = [0, 10, 30, 120, 300];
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

/** @param {number} seconds */
const breakWords = (seconds) =>
  !seconds ? "None" : seconds % 60 ? `${seconds} s` : `${seconds / 60} min`;

/** What the form starts with. @param {P.TournamentListing} [about] */
export const valuesOf = (about) => ({
  title: about?.title ?? "",
  description: about?.description ?? "",
  game: about?.game ?? allGames()[0].id,
  format: about?.format ?? "swiss",
  rounds: about?.chosen_rounds ?? 0,
  games: about?.games ?? 1,
  options: about?.options,
  break_seconds: about?.break_seconds ?? 30,
  admits: about?.admits ?? "people",
  approval: about?.approval ?? false,
  timed: !!about?.starts_at,
  time: about?.starts_at ? inField(new Date(about.starts_at)) : soon(),
  listed: about?.listed ?? true,
  rated: about?.rated ?? false,
  playing: true,
});

/**
 * `may` is what can be chosen: everything, what may change before the start, or after it.
 * @param {Values} first
 * @param {{ may: "all" | "plan" | "notes", label: string, send(): Promise<unknown> }} use
 */
export function openForm(first, { may, label, send }) {
  const form = { ...first };
  let optionsForm = openOptions();
  let sending = false;
  let problem = "";

  function openOptions() {
    if (form.format === "race" && !raceMode(form.game)) form.format = "swiss";
    const mode = (form.format === "race" && raceMode(form.game)) || GAMES[form.game].matchMode;
    const given = form.game === first.game ? first.options : undefined;
    return { mode, form: MODES[mode].openOptions?.(true, given) };
  }

  /** @template {keyof Values} Name @param {Name} name */
  const set = (name) => (/** @type {Values[Name]} */ value) => {
    form[name] = value;
    const fitting = openOptions();
    if (fitting.mode !== optionsForm.mode) optionsForm = fitting;
  };

  /** The form as `create_tournament` takes it. */
  function fields() {
    const { title, description, game, format, admits, approval, listed, break_seconds } = form;
    return {
      ...{ title, description, game, format, admits, approval, listed },
      ...(format !== "race" && { games: form.games, rated: form.rated, break_seconds }),
      rounds: (format === "swiss" && form.rounds) || null,
      options: optionsForm.form?.options(true, admits === "bots"),
      starts_at: form.timed ? withOffset(form.time) : null,
    };
  }

  async function submit() {
    if (sending) return;
    [sending, problem] = [true, ""];
    try {
      await send();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
    } finally {
      sending = false;
    }
  }

  /** @param {string} label @param {"title" | "description" | "time"} name @param {object} props */
  const field = (label, name, props, tag = "input") =>
    h(
      "label.field",
      { key: name },
      h("span", label),
      h(tag, {
        ...props,
        initial: form[name],
        oninput: (event) => (form[name] = event.target.value),
      }),
    );

  /**
   * A program may have chosen a number that is not among the usual ones.
   * @param {string} label
   * @param {"rounds" | "games" | "break_seconds"} name
   * @param {number[]} usual
   * @param {(amount: number) => string} words
   */
  function amount(label, name, usual, words) {
    const all = [...new Set([...usual, first[name]])].sort((one, other) => one - other);
    return choice(
      label,
      all.map((it) => [it, words(it)]),
      form[name],
      set(name),
    );
  }

  function drawKind() {
    const formats = /** @type {[Values["format"], string][]} */ (Object.entries(FORMATS));
    return [
      choice("Game", gameChoices(), form.game, set("game")),
      choice(
        "Format",
        formats.filter(([id]) => id !== "race" || raceMode(form.game)),
        form.format,
        set("format"),
      ),
      h("p.aside.under", ABOUT[form.format]),
      choice("Who may enter", ADMITS, form.admits, set("admits")),
    ];
  }

  function drawPlan() {
    const race = form.format === "race";
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
    return [
      form.format === "swiss" && amount("Rounds", "rounds", ROUNDS, (it) => `${it || "Auto"}`),
      !race && amount("Each pairing is the best of", "games", MATCHES, String),
      optionsForm.form?.draw(true, form.admits === "bots"),
      !race && amount("Break between games", "break_seconds", BREAKS, breakWords),
      choice("Start", STARTS, form.timed, set("timed")),
      form.timed && [
        field("Start time", "time", {
          type: "datetime-local",
          required: true,
          max: "9999-01-01T00:00",
        }),
        h("p.aside.under", `In your time zone, ${zone}. Everyone sees it in their own.`),
      ],
      toggle("List it on the home page, and not only by link", form.listed, set("listed")),
      !race && toggle("Rated", form.rated, set("rated")),
    ];
  }

  const title = { required: true, maxlength: 60, placeholder: "Friday club night" };
  const draw = () =>
    h(
      "form.card.form.plan",
      { onsubmit: submit },
      may !== "notes" && field("Title", "title", { ...title, autocomplete: "off" }),
      field(
        "Description (optional)",
        "description",
        { maxlength: 1000, rows: 3, dir: "auto" },
        "textarea",
      ),
      may === "all" && drawKind(),
      may !== "notes" && drawPlan(),
      toggle("I admit each entrant myself", form.approval, set("approval")),
      may === "all" && form.admits !== "bots" && toggle("I play too", form.playing, set("playing")),
      problem && h("p.refused", { role: "alert" }, problem),
      h("button.button.primary", { "aria-disabled": sending }, label),
    );

  return { draw, fields, isPlaying: () => form.playing && form.admits !== "bots" };
}
