"""Everyone meets everyone once, by the circle method."""

from collections.abc import Sequence


def rounds_for(players: int) -> int:
    return players if players % 2 else players - 1


def pair(players: Sequence[str], round_index: int) -> list[list[str]]:
    """Pair one round.

    Rounds count from 0. With an odd number of players, the last pairing is one who sits out.
    Everyone is named first as often as second, or once more or less.
    """
    size = rounds_for(len(players))
    circle = [players[(round_index + step) % size] for step in range(size)]
    pairs = [[circle[step], circle[-step]] for step in range(1, size // 2 + 1)]
    last = [circle[0], *players[size:]]
    return [
        *(pair[::-1] if number % 2 else pair for number, pair in enumerate(pairs)),
        last[::-1] if round_index % 2 else last,
    ]
