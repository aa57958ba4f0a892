"""Games to test with, on shuffled or stacked decks."""

from random import Random

from patternhall.engine.match import Match
from patternhall.engine.mode import Setup
from patternhall.engine.pattern_king import DECKS, read_symbol
from patternhall.engine.pattern_king.duel import DUEL
from patternhall.engine.pattern_king.high_score import HIGH_SCORE


class Game:
    """A match that remembers its moves and its last step, and acts for the seat on turn."""

    def __init__(self, mode, deal, **options):
        self.mode, self.deal = mode, deal
        self.setup = Setup(mode.options(options, False), (None,) * mode.facts.seats.start)
        self.match = Match.start(mode, deal, self.setup)
        self.moves = []

    def fold(self, move):
        self.match, self.step = self.match.fold(move)
        self.moves.append(move)
        return [event.body for event in self.step.events]

    def act(self, kind, at_ms=None, **fields):
        at_ms = self.match.at_ms if at_ms is None else at_ms
        action = {"type": kind, **fields}
        return self.fold({"type": "act", "at_ms": at_ms, "seat": self.turn, "action": action})

    def expire(self):
        return self.fold({"type": "expire", "at_ms": self.match.deadline})

    def view(self, seat=0):
        return self.match.view(seat, self.match.at_ms)

    @property
    def turn(self):
        return self.view()["turn"]

    @property
    def prompt(self):
        return set(self.match.prompt(self.turn))

    def draft(self, kind="draw_goal", **fields):
        while self.view()["phase"] == "draft":
            self.act(kind, **fields)
        return self

    def fill(self):
        while self.view()["phase"] == "place":
            self.act("place", slot=0, cell=self.view()["board"].index(0))
        return self


def stacked(goals=(), tiles=()):
    """A deal with the goals of these ids, and these extra tiles, on top of the decks."""
    rest = [card for card in reversed(DECKS.goals) if card["id"] not in goals]
    return {
        "decks": DECKS.name,
        "goals": [DECKS.goals[number] for number in goals] + rest,
        "tiles": [*map(read_symbol, tiles), *DECKS.tiles],
    }


def duel(deal=None, first=0, **options):
    return Game(DUEL, {**(deal or DECKS.shuffled(Random(1))), "first": first}, **options)


def solo(deal=None):
    return Game(HIGH_SCORE, deal or DECKS.shuffled(Random(1)))


def random_action(view, actions, rng):
    """Any legal action of one of these types."""
    kind = rng.choice(actions)
    action = {"type": kind}
    if kind in ("pick_goal", "burn") or (kind == "place" and view["drawn"] is None):
        action["slot"] = rng.randrange(6)
    if kind == "place":
        action["cell"] = rng.choice([cell for cell, tile in enumerate(view["board"]) if not tile])
    return action
