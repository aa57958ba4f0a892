"""One pair of games: a deal played twice with the seats swapped."""

import asyncio
from contextlib import ExitStack
from random import Random
from typing import NamedTuple

import msgspec
from msgspec import Struct

from patternhall.offline.header import Header, seat_named
from patternhall.protocol.values import Result, Seat
from patternhall.tools.arena.ai_seat import AiSeat
from patternhall.tools.arena.bot_seat import BotSeat
from patternhall.tools.arena.entrants import Entrant
from patternhall.tools.arena.function_seat import FunctionSeat
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.referee import Fault, Outcome, Sitter, referee
from patternhall.tools.arena.strength import Pair

ROOM = "ARENA000"
NAME_LENGTH = 24


class Game(Struct, frozen=True):
    """One game's line in `games.jsonl`. `players` and `scores` are by seat."""

    number: int
    deal: int
    players: tuple[str, str]
    scores: tuple[int, int]
    winner: str | None
    reason: str
    faults: list[Fault]
    record: str

    def score(self, seat: int) -> float:
        return 0.5 if self.winner is None else float(self.winner == self.players[seat])

    def margin(self, seat: int) -> int:
        return self.scores[seat] - self.scores[1 - seat]


class Played(NamedTuple):
    games: list[Game]
    records: list[bytes]
    """Empty unless they were asked for."""


class Crashed(Exception):
    """A game that crashed, with its number and what happened."""


def play_pair(plan: Plan, number: int, keep: bool = False) -> Played:
    """Play one deal twice, with the seats swapped.

    The same plan and number always give the same pair. Raises Crashed or BadPlan.
    """
    deal_number, a, b = plan.pair(number)
    mode, played = plan.mode, Played([], [])
    options = dict(mode.options(plan.options, False))
    rng = Random(f"arena {plan.seed} {deal_number}")
    deal = mode.deal(rng, options)
    for side, (first, second) in enumerate([(a, b), (b, a)]):
        players = plan.players[first], plan.players[second]
        seats = [_card(seat, player) for seat, player in enumerate(players)]
        # Apart from `rng`, which belongs to the deal and the AI.
        chance = Random(f"arena {plan.seed} {deal_number} side {side}")
        header = Header.dealt(mode, deal, options, seats, chance.randbytes(16).hex(), ROOM)
        outcome = _play(header, players, plan.move_ms, rng, chance.getrandbits(32))
        game = _line(2 * number + side + 1, deal_number, players, outcome)
        for fault in game.faults:
            if fault.kind == "crash" and plan.on_crash == "stop":
                raise Crashed(game.number, f"{players[fault.seat].name} crashed: {fault.detail}")
        played.games.append(game)
        if keep:
            record = header.record(outcome.moves, msgspec.convert(outcome.result, Result))
            played.records.append(msgspec.json.encode(record))
    return played


def first_side(games: list[Game]) -> Pair:
    """The pair as the player who began it in seat 0 sees it."""
    first, second = games
    return Pair((first.score(0), second.score(1)), (first.margin(0), second.margin(1)))


def _card(seat: int, player: Entrant) -> Seat:
    if player.kind == "level":
        return seat_named(seat, f"ai:{player.text}")
    name = player.name if len(player.name) <= NAME_LENGTH else "…" + player.name[1 - NAME_LENGTH :]
    return Seat(f"guest{seat}", name, "bot", True)


def _play(
    header: Header, players: tuple[Entrant, Entrant], move_ms: int | None, rng: Random, seed: int
) -> Outcome:
    loop = asyncio.Runner()
    sitters: list[Sitter] = []
    with ExitStack() as leaving:
        leaving.callback(loop.close)
        for seat, player in enumerate(players):
            if player.kind == "level":
                sitters.append(AiSeat(seat, player.text, rng))
            elif player.kind == "function":
                sitters.append(FunctionSeat(header, seat, player.text, move_ms, seed))
            else:
                sitters.append(BotSeat(header, seat, player.text, move_ms, loop))
            leaving.callback(sitters[-1].close)
        return referee(header.start, sitters)


def _line(number: int, deal: int, players: tuple[Entrant, Entrant], outcome: Outcome) -> Game:
    result, (first, second) = outcome.result, outcome.result["scores"]
    return Game(
        number=number,
        deal=deal,
        players=(players[0].name, players[1].name),
        scores=(first or 0, second or 0),
        winner=next((players[seat].name for seat in result["winners"]), None),
        reason=result["reason"],
        faults=outcome.faults,
        record=record_name(number),
    )


def record_name(number: int) -> str:
    return f"records/{number:06}.json"
