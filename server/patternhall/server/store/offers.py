"""Offers: the seats that challenges and rematches keep for players who have yet to answer."""

from collections.abc import Iterable
from typing import NamedTuple

from patternhall.server.store import blocks
from patternhall.server.store.interface import Sql


class Offer(NamedTuple):
    room: str
    player: str
    sender: str
    challenge: bool
    """Or else it is a rematch."""


def add(sql: Sql, offers: Iterable[Offer]) -> None:
    """Store offers, except across a block."""
    for room, player, sender, challenge in offers:
        if blocks.between(sql, player, sender):
            continue
        sql.execute(
            "INSERT INTO offers (room, player, sender, challenge) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO NOTHING",  # From a former owner, whose log row is about to be refused.
            (room, player, sender, int(challenge)),
        )


def remove(sql: Sql, offers: Iterable[Offer]) -> None:
    for offer in offers:
        sql.execute("DELETE FROM offers WHERE room = ? AND player = ?", (offer.room, offer.player))


def mark_address(sql: Sql, room: str, address_mark: int) -> None:
    sql.execute("UPDATE offers SET address_mark = ? WHERE room = ?", (address_mark, room))


def challenges_from_address(sql: Sql, player_id: str, address_mark: int) -> int:
    query = "SELECT count(*) FROM offers WHERE player = ? AND address_mark = ?"
    return int(sql.execute(query, (player_id, address_mark)).fetchone()[0])


def made_to(sql: Sql, player_id: str) -> list[Offer]:
    rows = sql.execute(
        "SELECT room, sender, challenge FROM offers WHERE player = ? ORDER BY room", (player_id,)
    )
    return [Offer(room, player_id, sender, bool(flag)) for room, sender, flag in rows.fetchall()]
