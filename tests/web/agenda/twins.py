"""Compares a page that has stayed open with a fresh load of the same address."""

import difflib
import time

import msgpack

# Countdowns and waits are masked. Notices and the log of moves tell what happened, not what is.
SHOWN = """() => {
  const page = document.getElementById('page').cloneNode(true);
  for (const each of page.querySelectorAll('.notices, .log, [role=timer], .count')) each.remove();
  const texts = document.createTreeWalker(page, NodeFilter.SHOW_TEXT), lines = [];
  while (texts.nextNode()) lines.push(texts.currentNode.data.trim());
  const links = [...page.querySelectorAll('a')].map((link) => link.getAttribute('href'));
  return [location.hash, document.title, ...lines, ...links]
    .map((line) => line.replace(/a moment|\\d+ (second|minute)s?/g, 'a while'))
    .filter(Boolean);
}"""


class Stale(AssertionError):
    pass


class FreshLoad:
    """Another tab at the same step of the browser's history, as a reload would open it."""

    def __init__(self, visitor):
        self.url = visitor.page.url
        self.unanswered, self.has_agenda = set(), False
        self.page = visitor.context.new_page()
        self.page.on("pageerror", lambda error: visitor.errors.append(error.stack))
        self.page.on("websocket", self._listen)
        state = visitor.page.evaluate("JSON.stringify(history.state)")
        self.page.add_init_script(f"history.replaceState({state}, '')")
        self.page.goto(self.url)

    def _listen(self, socket):
        socket.on("framesent", lambda frame: self._note_sent(msgpack.unpackb(frame)))
        socket.on("framereceived", lambda frame: self._note_received(msgpack.unpackb(frame)))

    def _note_sent(self, message):
        if "id" in message:
            self.unanswered.add(message["id"])

    def _note_received(self, message):
        self.unanswered.discard(message.get("id"))
        self.has_agenda |= "offers" in message

    def shown(self):
        """What the page shows, or None while it is loading."""
        loading = self.unanswered or not self.has_agenda or self.page.locator(".busy").count()
        return None if loading else self.page.evaluate(SHOWN)


def require_fresh(visitor, patience_seconds):
    """Raises Stale unless the open page comes to show what a fresh load shows."""
    fresh, deadline = FreshLoad(visitor), None
    try:
        while True:
            visitor.until(fresh.shown)
            loaded, kept = fresh.shown(), visitor.page.evaluate(SHOWN)
            if kept == loaded:
                return
            deadline = deadline or time.monotonic() + patience_seconds
            if visitor.page.url != fresh.url:  # A game has taken the player with it.
                fresh.page.close()
                fresh = FreshLoad(visitor)
            elif loaded and time.monotonic() > deadline:
                lines = difflib.unified_diff(kept, loaded, "stayed open", "fresh", lineterm="")
                raise Stale("\n".join(lines))
            visitor.page.wait_for_timeout(100)
    finally:
        fresh.page.close()
