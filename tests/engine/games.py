"""Random games in any mode, and what a viewer of one is sent."""

from importlib import import_module
from random import Random
from typing import NamedTuple

import msgspec

from patternhall.engine.match import STARTED, Match, seen_by
from patternhall.engine.mode import AnyMode, Setup, Step

MAX_MOVES = 5_000


class Game(NamedTuple):
    mode: AnyMode
    deal: object
    setup: Setup
    moves: list

    def history(self):
        """The match and the step that led to it, at the start and after each move."""
        match = Match.start(self.mode, self.deal, self.setup)
        history = [(match, Step(match.state, (STARTED,)))]
        for move in self.moves:
            history.append(history[-1][0].fold(move))
        return history

    @property
    def last(self):
        return self.history()[-1][0]

    @property
    def viewers(self):
        return [*range(len(self.setup.levels)), None]


def support(mode):
    return import_module(f"tests.engine.support.{mode.facts.game.replace('-', '_')}")


def play_randomly(mode, seed):
    """A game with time-outs and outages, and now and then a forfeit, and its last match."""
    rng = Random(seed)
    choices = support(mode).OPTIONS.get(mode.facts.mode, [{}])
    options = mode.options(choices[seed % len(choices)], False)
    setup = Setup(options, (None,) * rng.choice(mode.facts.seats[:7]))
    game = Game(mode, mode.deal(rng, options), setup, [])
    match = Match.start(mode, game.deal, setup)
    forfeits = 0.05 if seed % 5 == 4 else 0
    while match.result is None and len(game.moves) < MAX_MOVES:
        game.moves.append(_random_move(match, rng, forfeits))
        match, _ = match.fold(game.moves[-1])
    return game, match


def _random_move(match, rng, forfeits):
    deadline = match.deadline
    at_ms = match.at_ms + rng.randrange(3_000)
    prompted = [seat for seat in range(len(match.numbers)) if match.prompt(seat)]
    if rng.random() < forfeits:
        seats = [rng.choice(match.in_play())]
        at_ms = match.at_ms
        return {"type": "forfeit", "at_ms": at_ms, "seats": seats, "reason": "resigned"}
    if deadline is not None:
        soon = deadline - match.at_ms <= 60_000
        if not prompted or at_ms > deadline or rng.random() < (0.05 if soon else 0.004):
            return {"type": "expire", "at_ms": deadline}
        if rng.random() < 0.02:
            return {"type": "resume", "at_ms": at_ms}
    seat = rng.choice(prompted)
    action = support(match.mode).random_action(match, seat, rng)
    return {"type": "act", "at_ms": at_ms, "seat": seat, "action": action}


def visible(match, viewer, now_ms):
    """All of an update that comes from the engine, except its events."""
    prompt = () if viewer is None else match.prompt(viewer)
    return {
        "seq": match.seq,
        "view": match.view(viewer, now_ms),
        "prompt": (match.numbers[viewer], prompt) if prompt else None,
        "deadline": match.deadline,
        "result": match.result,
    }


def updates(game, viewer):
    """The bytes of each update that a room would send, and last those of a fresh `join`."""
    history = game.history()
    sent = [
        {**visible(match, viewer, match.at_ms), "events": events}
        for match, step in history
        if (events := seen_by(step.events, viewer))
    ]
    sent.append(visible(history[-1][0], viewer, 10**7))
    return [msgspec.msgpack.encode(update) for update in sent]
