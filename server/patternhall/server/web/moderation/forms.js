// The parts that the moderators' tabs share.

/** @import * as P from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { nameTag } from "../ui/names.js";
import { notify, report } from "../ui/notices.js";
import { moderatePage } from "./actions.js";

const PAGE_SIZE = 50;

/**
 * The lengths of time on offer, in minutes. The first is the default.
 * @type {[string, string][]}
 */
export const TIMES = [
  ["1440", "1 day"],
  ["60", "1 hour"],
  ["10080", "1 week"],
  ["43200", "30 days"],
  ["", "No end"],
];

/** @param {string} chosen from `TIMES` */
export const minutesOf = (chosen) => Number(chosen) || null;

/**
 * Says that an operation is done, or why it is not.
 * @param {Promise<unknown>} operation @param {string} done @param {() => unknown} [then]
 */
export const carryOut = (operation, done, then) =>
  operation.then(() => {
    notify(done);
    return then?.();
  }, report);

/**
 * @param {string} name
 * @param {(values: Record<string, string>) => unknown} send gets the fields, by their names
 * @param {...Child} content
 */
export function form(name, send, ...content) {
  /** @param {SubmitEvent} event */
  function onsubmit({ target, submitter }) {
    const fields = [...new FormData(/** @type {HTMLFormElement} */ (target), submitter)];
    return send(Object.fromEntries(fields.map(([key, value]) => [key, String(value).trim()])));
  }
  return h("form.operation", { key: name, "aria-label": name, onsubmit }, content);
}

/** @param {string} label @param {string} name @param {Record<string, unknown>} [props] */
export function field(label, name, props) {
  const input = h("input", { name, autocomplete: "off", maxlength: 500, ...props });
  return h("label.field.wide", h("span", label), input);
}

/** @param {string} label @param {string} name @param {string[][]} options values and labels */
export function select(label, name, options) {
  const drawn = options.map(([value, text]) => h("option", { key: value, value }, text));
  return h("label.field", h("span", label), h("select", { name, "aria-label": label }, drawn));
}

/** @param {P.Player} player */
export const playerLink = (player) => h("a", { href: moderatePage(player) }, nameTag(player));

/**
 * A list that comes from the server a page at a time.
 * @template Row
 * @param {(page: { start: number, limit: number }) => Promise<Row[]>} fetchPage
 * @param {string} none
 */
export function openList(fetchPage, none) {
  /** @type {Expected<Row[]>} */
  const rows = new Expected();
  let start = 0;
  const load = (from = start) =>
    rows.expect(fetchPage({ start: (start = from), limit: PAGE_SIZE }));
  void load();
  const look = ".small";

  /** @param {(row: Row) => Child} drawRow */
  const draw = (drawRow) =>
    rows.draw((page) => [
      page.length ? h("ul.entries", page.map(drawRow)) : h("p.empty", start ? "No more." : none),
      h(
        "div.buttons",
        start > 0 && button("Previous", () => load(start - PAGE_SIZE), { look }),
        page.length === PAGE_SIZE && button("Next", () => load(start + PAGE_SIZE), { look }),
        button("Refresh", () => load(), { look, icon: "again" }),
      ),
    ]);
  return { draw, reload: () => load() };
}
