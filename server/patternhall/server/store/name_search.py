"""Finding players by part of a name, in any script and case, with or without accents.

Neither database can fold case beyond ASCII on every install. So each letter of the search becomes
the class of all characters that fold to it, and no second copy of the names has to be kept right.
"""

from collections import defaultdict
from functools import cache
from unicodedata import normalize

import regex

from patternhall.protocol.moderation import FoundPlayer
from patternhall.protocol.values import Player
from patternhall.server.base.clock import iso_time
from patternhall.server.store.bans import IN_FORCE
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import SharedSql

MAX_FOUND = 100
MAX_LETTERS = 64
_ACCENT = regex.compile(r"\p{Inherited}")


def search(sql: Sql, typed: str, wall_ms: int) -> list[FoundPlayer]:
    """Find players by part of a name.

    The shortest names first, so a whole name leads. A whole id finds its player too.
    """
    part = " ".join(normalize("NFC", typed).split())[:MAX_LETTERS]
    folded = _ACCENT.sub("", normalize("NFC", part.casefold()))
    spellings = sorted({part, folded, folded.replace("ss", "ß")})
    if isinstance(sql, SharedSql):
        patterns = ["".join(map(_posix, text)) for text in spellings]
        test = " OR ".join(["name ~ ?"] * len(spellings))
    else:
        # GLOB is slow with the long classes of Latin letters, which an ASCII name does not need.
        patterns = [_fold(part), *(f"*{''.join(map(_glob, text))}*" for text in spellings)]
        test = (
            "CASE WHEN length(name) = length(CAST(name AS BLOB)) THEN instr(lower(name), ?) "
            f"ELSE {' OR '.join(['name GLOB ?'] * len(spellings))} END"
        )
    rows = sql.execute(
        "SELECT id, name, bot, seen_ms, name_locked, "
        f"EXISTS (SELECT 1 FROM bans WHERE subject = id AND {IN_FORCE}) FROM players "
        f"WHERE id = ? OR {test} "
        "ORDER BY id <> ?, length(name), seen_ms DESC, id LIMIT ?",
        (wall_ms, part, *patterns, part, MAX_FOUND),
    )
    return [
        FoundPlayer(Player(id, name, bool(bot)), iso_time(seen_ms), bool(locked), bool(banned), [])
        for id, name, bot, seen_ms, locked, banned in rows.fetchall()
    ]


def _fold(text: str) -> str:
    return _ACCENT.sub("", normalize("NFKD", text).casefold()).replace("\u0131", "i")


@cache
def _variants() -> dict[str, str]:
    """The letters and digits that fold to each text. None beyond the second plane has a case."""
    variants: defaultdict[str, str] = defaultdict(str)
    for letter in regex.findall(r"[\p{Cased}\p{Nd}]", "".join(map(chr, range(0x20000)))):
        variants[_fold(letter)] += letter
    return dict(variants)


def _glob(character: str) -> str:
    if variants := _variants().get(_fold(character)):
        return f"[{variants}]"
    return f"[{character}]" if character in "*?[" else character


def _posix(character: str) -> str:
    if variants := _variants().get(_fold(character)):
        return f"[{variants}]"
    return f"\\U{ord(character):08x}"
