// Buttons and form controls, as every screen draws them.

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { here, to } from "../registry/routes.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { preferences, setPreference } from "./preferences.js";

/**
 * `look` holds classes, such as `.primary`, and `shortcut` names the key that does the same.
 * `pressed` is for a button that stays down.
 * @typedef {{
 *   look?: string, icon?: IconName, off?: boolean, pressed?: boolean, shortcut?: string
 * }} ButtonStyle
 */

/**
 * @param {string} label
 * @param {string | ((event: MouseEvent) => unknown)} to an address, or what a press does
 * @param {ButtonStyle} [style]
 */
export function button(label, to, { look = "", icon: name, off, pressed, shortcut } = {}) {
  const content = [
    name && icon(name),
    h("span", label),
    shortcut && h("kbd", { "aria-hidden": true }, shortcut),
  ];
  if (typeof to === "string") return h(`a.button${look}`, { href: to }, content);
  const state = {
    "aria-disabled": off || null,
    "aria-pressed": pressed,
    "aria-keyshortcuts": shortcut,
  };
  return h(`button.button${look}`, { type: "button", onclick: to, ...state }, content);
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick, off = false) {
  const props = { type: "button", "aria-label": label, title: label, "aria-disabled": off || null };
  return h("button.icon-button", { ...props, onclick }, icon(name));
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} set */
export function toggle(label, checked, set) {
  const box = h("input", { type: "checkbox", checked, onchange: (e) => set(e.target.checked) });
  return h("label.toggle", box, h("span", label));
}

/** @param {string} label @param {"sound" | "shortcuts"} name */
export function preferenceToggle(label, name) {
  return toggle(label, preferences[name], (on) => setPreference(name, on));
}

/**
 * One of a few, as a row of radio buttons.
 * @template T
 * @param {string} legend
 * @param {[T, string][]} options each value with its label
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function choice(legend, options, chosen, choose) {
  const radios = options.map(([value, label]) => {
    const props = { type: "radio", name: legend, checked: value === chosen };
    return h("label", h("input", { ...props, onchange: () => choose(value) }), h("span", label));
  });
  return h("fieldset.choice", { key: legend }, h("legend", legend), h("div", radios));
}

/**
 * A form of one line of text, which is sent with Enter or its button.
 * @param {{ label: string, submit: string, value?: string, placeholder?: string }} texts
 * @param {(text: string) => unknown} send
 */
export function textForm({ label, submit, value, placeholder }, send) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) =>
    send(String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get("text")).trim());
  const props = { name: "text", required: true, autocomplete: "off", spellcheck: "false" };
  return h(
    "form.text-form",
    { key: `${label}:${value}`, onsubmit },
    h("label", h("span", label), h("input", { ...props, placeholder, initial: value })),
    h("button.button", submit),
  );
}

/** @param {string} title @param {...Child} content */
export function card(title, ...content) {
  return h("section.card", { key: title, "aria-label": title }, h("h2", title), content);
}

/** @param {string} text */
export function busy(text) {
  return h("p.busy", { role: "status" }, h("span.spinner"), text);
}

/**
 * Links to sister pages.
 * @param {string} name
 * @param {{ label: string, href: string, current: boolean }[]} pages
 */
export function tabs(name, pages) {
  return h(
    "nav.tabs",
    { "aria-label": name },
    pages.map(({ label, href, current }) =>
      h("a", { href, "aria-current": current ? "page" : null }, label),
    ),
  );
}

/** Draws a link for the header. @param {IconName} name @param {string} label @param {string[]} parts of its address */
export function navLink(name, label, ...parts) {
  const current = parts[0] === here()[0] ? "page" : null;
  return h("a", { href: to(...parts), "aria-current": current }, icon(name), h("bdi", label));
}

/**
 * A row of a `ul.rows` that leads to something of a game's, under that game's emblem.
 * @param {{ key: string, game: string, href: string }} row
 * @param {Child} words
 * @param {Child} [end] what stands at its right
 */
export function gameRow({ key, game, href }, words, end) {
  return h("li", { key }, h(`a.${game}`, { href }, h("span.emblem"), h("div", words), end));
}
