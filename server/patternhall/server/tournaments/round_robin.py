"""Everyone meets everyone once, by the circle method."""

from collections.abc import Sequence


def rounds_for(players: int) -> int:
    return players if players % 2 else players - 1


def pair(players: Sequence[str], round_index: int) -> list[list[str]]:
    """Pair one round.

    Rounds count from 0. With an odd number of players, the last pairing is one who sits out.
    """
    size = rounds_for(len(players))
    circle = [players[(round_index + step) % size] for step in range(size)]
    pairs = [[circle[step], circle[-step]] for step in range(1, size // 2 + 1)]
    return [*pairs, [circle[0], *players[size:]]]
