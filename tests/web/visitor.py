"""A person at a browser, who knows only what the page shows."""

import re
import time
from bisect import bisect

import msgpack
from playwright.sync_api import expect

from patternhall.engine.hidden_patterns import find_matches

PATIENCE_MS = 60_000
POLL_MS = 25
ROW_STARTS = (0, 3, 7, 12, 16)
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
MARKUP = "<img src=x onerror=alert(1)>"
KING = "pattern-king"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = {**PHONE, "viewport": {"width": 568, "height": 320}}
LETTERS = {"up": "N", "right": "E", "down": "S", "left": "W"}

# Notes every state that the page passes through, so that a test can ask about a short one later.
WITNESS = """
window.witnessed = new Set();
new MutationObserver(() => {
  witnessed.add(document.title);
  for (const each of document.querySelectorAll('.status h2, .remark, .trouble p, .dice'))
    witnessed.add(each.textContent);
  for (const each of document.querySelectorAll('.frame'))
    witnessed.add(`${each.getAttribute('class')} ${each.dataset.block}`);
  const lit = [...document.querySelectorAll('.light .lit')].map((ring) => +ring.dataset.ring);
  if (lit.length) witnessed.add(`lit ${lit.sort((a, b) => a - b)}`);
}).observe(document, { subtree: true, childList: true, characterData: true });
"""

# Such a visitor is offered no lesson. Some pages, such as about:blank, have no storage.
KNOWS_THE_GAMES = """try {
  for (const game of ['hidden-patterns', 'pattern-king'])
    localStorage[`patternhall.knows.${game}`] = 'true';
} catch {}"""

# A test is quicker than any person, so its taps and keys are dated a second apart, unless hurried.
PACE = """
window.pace = { hurried: false, behind: 0 };
for (const type of ['mousedown', 'touchstart', 'keydown'])
  addEventListener(type, (it) => (pace.behind += pace.hurried || it.detail > 1 ? 0 : 1000), true);
const stamp = Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp').get;
Object.defineProperty(UIEvent.prototype, 'timeStamp', {
  get() { return stamp.call(this) + pace.behind; },
});
"""

CUT_SHORT = """(all) => all
  .filter((it) => !it.matches('.short'))
  .filter((it) => it.clientWidth > 1 && getComputedStyle(it).overflow !== 'visible')
  .filter((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 2)
  .map((it) => it.textContent)"""

# The words that are split over two lines, though one line of the page could hold them.
BROKEN_WORDS = r"""(size) => {
  const [root, range, broken] = [document.documentElement, new Range(), new Set()];
  root.style.fontSize = size;
  const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest('.selectable, .code, .unseen')) continue;
    for (const { 0: word, index } of text.data.matchAll(/[\p{L}\d:.’]+/gu)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const parts = [...range.getClientRects()];
      const width = parts.reduce((sum, part) => sum + part.width, 0);
      if (parts.some((it) => it.top > parts[0].top + 4) && width < 0.7 * innerWidth)
        broken.add(`${word} in ${text.parentElement.closest('[class]').className}`);
    }
  }
  root.style.fontSize = '';
  return [...broken];
}"""

expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    def __init__(self, browser, server, newcomer=False, **options):
        self.server = server
        self.context = browser.new_context(**{**DESKTOP, "reduced_motion": "reduce", **options})
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(WITNESS + PACE)
        if not newcomer:
            self.context.add_init_script(KNOWS_THE_GAMES)
        self.page = self.context.new_page()
        self.errors = []
        self.sent = []
        self.updates = {}
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", self._note_console)
        self.page.on("websocket", self._listen)

    def _note_console(self, message):
        if message.type in ("error", "warning"):
            self.errors.append(f"{message.text} at {message.location['url']}")

    def _listen(self, socket):
        socket.on("framesent", lambda frame: self._note_sent(msgpack.unpackb(frame)))
        socket.on("framereceived", lambda frame: self._note_received(msgpack.unpackb(frame)))

    def _note_sent(self, message):
        if message["type"] != "ping":
            self.sent.append(message)

    def _note_received(self, message):
        if message["type"] == "update":
            self.updates[message["room"]] = message

    def forgive_outage(self):
        """Chromium itself logs each attempt to reach a server that is down.

        The page may still have been fetching a game's files ahead.
        """
        down = r"net::ERR_(CONNECTION_\w+|EMPTY_RESPONSE) at \S+/static/"
        attempt = re.compile(rf"WebSocket connection to|/healthz$|{down}")
        self.errors[:] = [text for text in self.errors if not attempt.search(text)]

    # Anywhere

    def go(self, route=""):
        self.page.goto(f"{self.server.http_url}/#/{route}")
        return self

    def find(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def agree(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def sees(self, text, selector="body"):
        expect(self.find(selector)).to_contain_text(text)

    def sees_at_once(self, locator):
        """Whole, and without scrolling."""
        expect(locator).to_be_in_viewport(ratio=0.99)

    def labels(self, selector):
        return self.find(selector).evaluate_all("(all) => all.map((each) => each.ariaLabel)")

    def saw(self, pattern):
        """Waits until the page has shown something that fits, however briefly."""
        self.until(lambda: any(re.search(pattern, text) for text in self.witnessed()))

    def witnessed(self):
        return self.page.evaluate("[...witnessed]")

    def cut_short(self, selector):
        """The texts that do not fit their boxes."""
        return self.find(selector).evaluate_all(CUT_SHORT)

    def broken_words(self):
        """With text of the usual size, and of twice that."""
        return [it for size in ("100%", "200%") for it in self.page.evaluate(BROKEN_WORDS, size)]

    def shared(self):
        """What the Share button gives. It needs the clipboard's permissions."""
        self.button("Share").click()
        self.button("Dismiss").click()
        return self.page.evaluate("navigator.clipboard.readText()")

    def double_tap(self, control, between=lambda: None):
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        tap = {"x": x, "y": y, "button": "left", "clickCount": 1}
        self._twice(
            "Mouse", [{**tap, "type": f"mouse{it}"} for it in ("Pressed", "Released")], between
        )

    def double_press(self, key, between=lambda: None):
        down = {"type": "keyDown", "key": key, "text": "\r" if key == "Enter" else key}
        self._twice("Key", [down, {"type": "keyUp", "key": key}], between)

    def _twice(self, device, events, between):
        """The events carry their times, so they are 0.2 s apart however long `between` takes."""
        devtools, start = self.context.new_cdp_session(self.page), time.time()
        for at, then in ((start, between), (start + 0.2, devtools.detach)):
            for event in events:
                devtools.send(f"Input.dispatch{device}Event", {**event, "timestamp": at})
            self.page.evaluate("pace.hurried = !pace.hurried")
            then()

    def until(self, happened):
        for _ in range(PATIENCE_MS // POLL_MS):
            if happened():
                return
            self.page.wait_for_timeout(POLL_MS)
        raise AssertionError("it never happened")

    def tab_to(self, control):
        """Reaches a control with the Tab key alone, and presses Enter on it."""
        control.wait_for()
        for _ in range(100):
            if control.evaluate("(it) => it === document.activeElement"):
                return self.page.keyboard.press("Enter")
            self.page.keyboard.press("Tab")
        raise AssertionError("Tab never gets there")

    def signed_in_as(self, wire):
        self.context.add_init_script(f"localStorage['patternhall.token'] = '{wire.token}'")
        return self

    def rename(self, name):
        self.go("me").sees("Daily streak")
        self.page.get_by_label("Your name").fill(name)
        self.button("Rename").click()
        self.sees(name, "h1")
        self.button("Dismiss").click()
        return self

    @property
    def room(self):
        expect(self.page).to_have_url(re.compile(r"#/(room|watch)/"))
        return self.page.url.rpartition("/")[2]

    @property
    def update(self):
        return self.updates[self.room]

    @property
    def token(self):
        return self.page.evaluate("localStorage['patternhall.token']")

    @property
    def prompt(self):
        return (self.update["prompt"] or {}).get("number")

    def actions(self):
        return [message["action"] for message in self.sent if message["type"] == "act"]

    # Find Hidden Patterns

    def square(self, name):
        return self.find(f'[data-square="{name}"]')

    def matches(self):
        """Solves the board as a screen reader would read it out."""
        self.square("H10").wait_for()
        labels = self.find(".target svg, .square").evaluate_all(
            "(all) => all.map((each) => each.getAttribute('aria-label'))"
        )
        target, *squares = [
            [LETTERS[word] for word in re.findall("up|right|down|left", label)] for label in labels
        ]
        arrows, block = "".join(square[0] for square in squares), "".join(target)
        board = [arrows[start : start + 10] for start in range(0, 80, 10)]
        return list(find_matches(board, [block[:2], block[2:]]))

    def miss(self):
        matches = self.matches()
        return next(f"D{column}" for column in range(1, 10) if f"D{column}" not in matches)

    def blocks(self, kind):
        frames = self.find(f".frame.{kind}")
        return sorted(frames.evaluate_all("(all) => all.map((each) => each.dataset.block)"))

    def clear_target(self, number):
        self.sees(f"Target {number} of 3", ".status h2")
        self.page.keyboard.type("".join(f"{square}\n" for square in self.matches()) + ".")

    def finish_run(self, first=1):
        for number in range(first, 4):
            self.clear_target(number)

    # Pattern King

    def slot(self, index):
        return self.find(f'[data-slot="{index}"]')

    def cell(self, index):
        return self.find(f'[data-cell="{index}"]')

    def draft(self, count):
        for number in range(1, count + 1):
            self.pick(number)

    def pick(self, number):
        """Every third goal is drawn face down."""
        self.sees(f"hoose goal {number}", ".status h2")
        self.page.keyboard.type("d" if number % 3 == 0 else "1p")

    def first_empty_cell(self):
        return int(self.find('.cell[aria-disabled="false"]').first.get_attribute("data-cell"))

    def walk_to(self, cell):
        """With the arrow keys: first to its row, then along it."""
        for _ in range(12):
            at = self.page.evaluate("+(document.activeElement.dataset.cell ?? -1)")
            if at == cell:
                return
            keys = ("Left", "Right") if bisect(ROW_STARTS, at) == bisect(ROW_STARTS, cell) else None
            self.page.keyboard.press("Arrow" + (keys or ("Up", "Down"))[at < cell])
        raise AssertionError("the arrow keys never get there")

    def place(self):
        """The first card, on the first empty hex."""
        self.sees("hoose a tile", ".status h2")
        cell = self.first_empty_cell()
        self.page.keyboard.press("1")
        self.cell(cell).dispatch_event("click")
        self.page.keyboard.press("p")
        self.cell(cell).locator(".placed").wait_for()
