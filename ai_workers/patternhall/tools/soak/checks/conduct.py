"""Counts what each seat did with its prompts, by the record."""

from collections import Counter
from dataclasses import dataclass, field

from patternhall.tools.replay import Replay


@dataclass
class Conduct:
    games: int = 0
    answered: int = 0
    lapsed: int = 0
    """Prompts whose clock ran out."""
    forfeits: Counter[str] = field(default_factory=Counter)
    """By reason."""

    def absorb(self, other: "Conduct") -> None:
        self.games += other.games
        self.answered += other.answered
        self.lapsed += other.lapsed
        self.forfeits.update(other.forfeits)


def by_seat(replay: Replay) -> list[Conduct]:
    seats = [Conduct(games=1) for _ in replay.record.seats]
    for before, move in zip(replay.matches, replay.moves, strict=False):
        if move["type"] == "act":
            seats[move["seat"]].answered += 1
        elif move["type"] == "expire":
            for seat, conduct in enumerate(seats):
                conduct.lapsed += bool(before.prompt(seat))
        elif move["type"] == "forfeit":
            for seat in move["seats"]:
                seats[seat].forfeits[move["reason"]] += 1
    result = replay.record.result
    if result.reason == "timeout":
        # The rules put these out by themselves, with no move to say so.
        for seat, conduct in enumerate(seats):
            if conduct.lapsed and seat not in result.winners and not conduct.forfeits:
                conduct.forfeits["timeout"] += 1
    return seats


def never_moved(own: Conduct, cut_short: bool) -> bool:
    """Tells whether a seat had a fair chance to move, and never did.

    In a game that was `cut_short` by someone's resignation, a lapsed prompt is not enough.
    """
    put_out = own.forfeits.keys() - {"resigned"}
    return not own.answered and bool(put_out or (own.lapsed and not cut_short))
