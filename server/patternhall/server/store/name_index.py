"""The index by which a part of a name is found, in any script and case, with or without accents.

It holds every ending of each folded name, so the names with a given part lie side by side. Neither
database can fold beyond ASCII on every install, so that is done here. A new name waits, unindexed,
until there is a batch of them, which keeps `hello` cheap.
"""

from itertools import chain
from unicodedata import normalize

import regex

from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import for_update

BATCH = 50
MAX_LETTERS = 64
PART_LETTERS = 12
"""An ending is cut to this. The rest of a longer search is checked against the name itself."""
_ACCENT = regex.compile(r"\p{Inherited}")


def fold(text: str) -> str:
    if not text.isascii():
        bare = _ACCENT.sub("", normalize("NFKD", text).casefold()).replace("\u0131", "i")
        text = normalize("NFC", bare)
    return " ".join(text.lower().split())[:MAX_LETTERS]


def waiting(sql: Sql, limit: int) -> list[tuple[str, str]]:
    """Read the ids and names that are not indexed yet, and in a write, lock them."""
    query = "SELECT id, name FROM players WHERE search_name IS NULL ORDER BY id LIMIT ?"
    return sql.execute(query + for_update(sql, skip_locked=True), (limit,)).fetchall()


def add_batch(sql: Sql) -> None:
    for player_id, name in waiting(sql, BATCH):
        folded = fold(name)
        sql.execute("UPDATE players SET search_name = ? WHERE id = ?", (folded, player_id))
        if rows := [(part, len(folded), player_id) for part in _parts(folded)]:
            places = ",".join(["(?,?,?)"] * len(rows))
            sql.execute(f"INSERT INTO name_parts VALUES {places}", [*chain.from_iterable(rows)])


def remove(sql: Sql, player_id: str) -> None:
    """Take a name out of the index, before it is changed or erased."""
    query = f"SELECT search_name FROM players WHERE id = ?{for_update(sql)}"
    (folded,) = sql.execute(query, (player_id,)).fetchone() or (None,)
    if folded is None:
        return
    sql.execute("UPDATE players SET search_name = NULL WHERE id = ?", (player_id,))
    if parts := _parts(folded):
        sql.execute(
            f"DELETE FROM name_parts WHERE part IN ({marks(parts)}) AND size = ? AND player = ?",
            (*parts, len(folded), player_id),
        )


def _parts(folded: str) -> list[str]:
    starts = (at for at, letter in enumerate(folded) if letter != " ")
    return sorted({folded[at : at + PART_LETTERS] for at in starts})
