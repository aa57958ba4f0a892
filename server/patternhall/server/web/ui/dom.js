// Describes a page as plain values, and brings the document in line with the description.
//
// A string is only ever made into a text node, so nothing that a player types can become markup.

/**
 * Attributes, handlers (`onclick`), a `key` that tells siblings apart, and CSS variables in `vars`.
 * A field has a `value` that it always shows, or an `initial` one that is left to the typist.
 * @typedef {{
 *   [attribute: string]: unknown,
 *   key?: string | number,
 *   class?: Record<string, unknown>,
 *   vars?: Record<string, string | number>,
 *   onclick?: (event: MouseEvent) => unknown,
 *   onkeydown?: (event: KeyboardEvent) => unknown,
 *   onpointerdown?: (event: PointerEvent) => unknown,
 *   onpointermove?: (event: PointerEvent) => unknown,
 *   onsubmit?: (event: SubmitEvent) => unknown,
 *   oninput?: (event: { target: HTMLInputElement }) => unknown,
 *   onchange?: (event: { target: HTMLInputElement }) => unknown,
 * }} Props
 * @typedef {Shape | string | number | null | undefined | false | Child[]} Child
 */

const SVG = "http://www.w3.org/2000/svg";

/** An element as it should be. It never changes, so it can be kept and used in many places. */
export class Shape {
  /** @param {string} selector @param {Props} props @param {Child[]} children */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
    this.identity = `${selector}#${props.key ?? ""}`;
  }
}

/**
 * Describes an element, as in `h("a.button", { href }, "Play")`. The props may be left out.
 * @param {string} selector a tag and its classes
 * @param {Props | Child} [first]
 * @param {...Child} rest
 */
export function h(selector, first, ...rest) {
  return first && typeof first === "object" && !(first instanceof Shape) && !Array.isArray(first)
    ? new Shape(selector, first, rest)
    : new Shape(selector, {}, [first, ...rest]);
}

/** @type {WeakMap<Node, Shape>} */
const shapes = new WeakMap();
/** The press that each button or form is still carrying out. @type {WeakMap<Element, string>} */
const underway = new WeakMap();
let draw = () => {};
let due = false;

/** @param {() => void} drawPage */
export function onRedraw(drawPage) {
  draw = drawPage;
}

/**
 * Draws once for any number of calls. Handlers need not call it. It does not wait for a frame,
 * because a hidden tab has none and its title must still change.
 */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    keepingFocus(draw);
  });
}

/** If the element in focus is removed, what held it gets the focus. @param {() => void} change */
function keepingFocus(change) {
  const path = [];
  for (let at = document.activeElement; at; at = at.parentElement) path.push(at);
  change();
  const heir = path.find((element) => element.isConnected && element instanceof HTMLElement);
  if (path[0]?.isConnected || !(heir instanceof HTMLElement)) return;
  if (!heir.hasAttribute("tabindex")) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
}

/**
 * Keeps every node that it can, and with it the focus, the caret and running animations.
 * @param {Element} parent
 * @param {Child} content
 */
export function render(parent, content) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const identity = shapes.get(node)?.identity ?? node.nodeName;
    spare.set(identity, [...(spare.get(identity) ?? []), node]);
  }
  const nodes = flatten(content).map((child) => {
    if (typeof child === "string") {
      const text = spare.get("#text")?.shift() ?? new Text();
      if (text.nodeValue !== child) text.nodeValue = child;
      return text;
    }
    const element = spare.get(child.identity)?.shift() ?? create(child, parent);
    return patch(/** @type {HTMLElement} */ (element), child);
  });
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/** @param {Child} child @returns {(Shape | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child instanceof Shape) return [child];
  return child || child === 0 ? [String(child)] : [];
}

/** @param {Shape} shape @param {Element} parent */
function create(shape, parent) {
  const [tag] = shape.selector.split(".");
  return tag === "svg" || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
}

/** @param {HTMLElement} element @param {Shape} shape */
function patch(element, shape) {
  const before = shapes.get(element);
  if (before === shape) return element;
  shapes.set(element, shape);
  const { key, class: flags = {}, vars = {}, initial, value, checked, ...rest } = shape.props;

  for (const name in before?.props) if (!(name in shape.props)) setAttribute(element, name, null);
  const classes = Object.keys(flags).filter((name) => flags[name]);
  setAttribute(
    element,
    "class",
    [...shape.selector.split(".").slice(1), ...classes].join(" ") || null,
  );
  for (const [name, to] of Object.entries(vars)) element.style.setProperty(`--${name}`, `${to}`);
  for (const [name, to] of Object.entries(rest)) {
    if (to === before?.props[name]) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), handle);
    else setAttribute(element, name, to);
  }
  render(element, shape.children);

  // A field's attributes hold only its defaults, and a select needs its options first.
  const field = /** @type {HTMLInputElement} */ (element);
  if (initial !== undefined && !before) field.value = String(initial);
  if (value !== undefined && field.value !== value) field.value = String(value);
  if (checked !== undefined) field.checked = Boolean(checked);
  return element;
}

/** @param {Element} element @param {string} name @param {unknown} value */
function setAttribute(element, name, value) {
  const aria = name.startsWith("aria-");
  if (value === null || value === undefined || (value === false && !aria)) {
    element.removeAttribute(name);
    return;
  }
  const text = value === true && !aria ? "" : String(value);
  if (element.getAttribute(name) !== text) element.setAttribute(name, text);
}

/** @param {Event} event */
function handle(event) {
  const element = /** @type {Element} */ (event.currentTarget);
  const props = shapes.get(element)?.props ?? {};
  const handler = props[`on${event.type}`];
  if (event.type === "submit") event.preventDefault();
  // Controls are switched off with aria-disabled, because `disabled` throws the focus away.
  if (event.type === "click" && props["aria-disabled"]) event.preventDefault();
  else if (typeof handler === "function") {
    const intent = intentOf(event, element);
    if (intent && underway.get(element) === intent) return;
    const outcome = handler(event);
    if (outcome instanceof Promise) {
      if (intent) underway.set(element, intent);
      outcome.finally(() => {
        if (underway.get(element) === intent) underway.delete(element);
        redraw();
      });
    }
    redraw();
  }
}

/**
 * What a press asks for, so that it is not asked again before the answer has come.
 * @param {Event} event
 * @param {Element} element it may have been drawn as another button since
 */
function intentOf({ type }, element) {
  if (type === "submit" && element instanceof HTMLFormElement)
    return JSON.stringify([...element.elements].map((it) => "value" in it && it.value));
  return type === "click" ? `${element.getAttribute("aria-label")} ${element.textContent}` : "";
}
