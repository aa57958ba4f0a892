"""A person at either browser, with a real pointer and keyboard."""

import json

from tests.support.wire import eventually

ENTER = "\ue007"
NOTE_ERRORS = """void (
  window.errors = [],
  addEventListener('error', (event) => errors.push(event.message)),
  addEventListener('unhandledrejection', (event) => errors.push(`${event.reason}`)),
  addEventListener('securitypolicyviolation', (event) => errors.push(event.violatedDirective))
)"""
FIND = """(selector, text) => [...document.querySelectorAll(selector)]
  .find((it) => it.textContent.includes(text) && it.getClientRects().length)"""
# Null while the control is missing, disabled or covered.
AIM = """(it) => {
  if (!it || it.disabled) return null;
  it.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const box = it.getBoundingClientRect();
  const x = Math.round(box.x + box.width / 2), y = Math.round(box.y + box.height / 2);
  return it.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
}"""
MISFITS = """() => {
  const root = document.documentElement;
  const misfits = root.scrollWidth > root.clientWidth ? ['the page scrolls sideways'] : [];
  for (const drawing of document.querySelectorAll('main svg:not(svg svg)')) {
    const [own, room] = [drawing, drawing.parentElement].map((it) => it.getBoundingClientRect());
    const cropped = getComputedStyle(drawing.parentElement).overflow === 'hidden';
    if (!cropped && room.width && (own.width > room.width + 2 || own.height > room.height + 2))
      misfits.push(`a drawing is bigger than its ${drawing.parentElement.className}`);
  }
  return misfits;
}"""


class Tab:
    def __init__(self, browser):
        self.browser = browser
        self.evaluate = browser.evaluate
        self.sizes = {"desktop": (1024, 720), "phone": (browser.narrowest, 720)}

    def open(self, server, wire, route):
        """Loads the page on a phone, as `wire`'s player."""
        self.browser.resize(*self.sizes["phone"])
        self.browser.load(f"{server.http_url}/healthz")
        self.evaluate(f"localStorage['patternhall.token'] = '{wire.token}'")
        self.browser.load(f"{server.http_url}/#/{route}")
        self.evaluate(NOTE_ERRORS)

    def go(self, route):
        self.evaluate(f"location.hash = '#/{route}'")

    def reload(self):
        assert self.errors() == []
        self.browser.reload()
        self.evaluate(NOTE_ERRORS)

    def errors(self):
        return self.evaluate("errors")

    def _found(self, selector, text):
        return f"({FIND})({json.dumps(selector)}, {json.dumps(text)})"

    def shows(self, text, selector="body"):
        return self.evaluate(f"Boolean({self._found(selector, text)})")

    def sees(self, text, selector="body"):
        try:
            eventually(lambda: self.shows(text, selector))
        except AssertionError:
            page = self.evaluate("document.body.innerText")
            raise AssertionError(f"no {text!r} in {selector} of:\n{page}") from None

    def click(self, selector, text=""):
        where = eventually(lambda: self.evaluate(f"({AIM})({self._found(selector, text)})"))
        press = [{"type": type, "button": 0} for type in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "duration": 0, **where}, *press]
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self.browser.perform({**mouse, "actions": actions})

    def type(self, text):
        keys = text.replace("\n", ENTER)
        actions = [{"type": type, "value": key} for key in keys for type in ("keyDown", "keyUp")]
        self.browser.perform({"type": "key", "id": "keyboard", "actions": actions})

    def misfits(self):
        return self.evaluate(f"({MISFITS})()")

    def fits(self):
        """At each size. It is left as a phone."""
        for name, size in self.sizes.items():
            self.browser.resize(*size)
            misfits = self.misfits()
            assert not misfits, f"on a {name}: {misfits}"
