"""Which well-formed names a player may take."""

from collections.abc import Iterable
from random import Random

from patternhall.engine.catalogue import MODES
from patternhall.engine.levels import ai_name
from patternhall.protocol.errors import Refusal
from patternhall.server.players.confusables import readings
from patternhall.server.players.names import (
    DELETED,
    bad,
    clean_description,
    clean_title,
    guest_name,
)
from patternhall.server.players.word_list import WordList
from patternhall.server.store import moderators, players
from patternhall.server.store.interface import Sql

RESERVED_WORDS = (
    *("admin", "administrator", "moderator", DELETED),
    *(ai_name(level) for mode in MODES.values() for level in mode.facts.levels),
)
"""Reserved anywhere in a name, or "Ann (moderator)" would do for a badge."""
RESERVED_NAMES = ("You", "Host", "The host", "Open seat", "Patternhall", "Server", "System")
"""Reserved as a whole name only."""
TRIES = 20
_BLOCKED = "it has a word that the host does not allow"


class NamePolicy:
    """Decides which names and titles are allowed.

    Methods that take `sql` run on the store's thread.
    """

    def __init__(self, blocked_words: Iterable[str]) -> None:
        self._blocked = WordList(blocked_words)
        self._reserved_words = WordList(RESERVED_WORDS)
        self._reserved_names = frozenset[str]().union(*map(readings, RESERVED_NAMES))

    def make_up(self, rng: Random) -> str:
        for _ in range(TRIES):
            if not self._blocked.found_in(name := guest_name(rng)):
                return name
        return "Guest"

    def title(self, typed: str) -> str:
        """Clean a tournament's title, or raise Refusal if it is not allowed."""
        return self._allowed("title", clean_title(typed))

    def description(self, typed: str) -> str:
        """Clean a tournament's description, or raise Refusal if it is not allowed."""
        return self._allowed("description", clean_description(typed))

    def _allowed(self, what: str, text: str) -> str:
        if self._blocked.found_in(text):
            raise bad(what, f"{_BLOCKED}: choose another")
        return text

    def objection(self, sql: Sql, player_id: str, name: str) -> str | None:
        """Why this player may not have this name."""
        looks = readings(name)
        if looks & self._reserved_names or self._reserved_words.found_in(name):
            return "it is reserved, or looks like one that is"
        if self._blocked.found_in(name):
            return _BLOCKED
        for moderator_id, taken in moderators.names(sql).items():
            if moderator_id != player_id and looks & readings(taken):
                return "it looks like a moderator's"
        return None

    def check(self, sql: Sql, player_id: str, name: str) -> None:
        """Raise Refusal if the player may not have this name.

        A name that a player already has stays theirs.
        """
        objection = self.objection(sql, player_id, name)
        if objection and players.names(sql, [player_id]).get(player_id) != name:
            raise bad("name", f"{objection}: choose another")

    def rename_self(self, sql: Sql, player_id: str, name: str) -> None:
        """Give a player the name that they chose, or raise Refusal."""
        self.check(sql, player_id, name)
        if not players.rename_unless_locked(sql, player_id, name):
            raise Refusal("forbidden", "a moderator has locked your name")
