"""One pair of games: two players meet twice, with the seats swapped."""

import asyncio
import secrets
import shlex
from contextlib import ExitStack
from dataclasses import replace
from random import Random, SystemRandom
from typing import NamedTuple

import msgspec
from msgspec import Struct

from patternhall.engine.match import Match
from patternhall.engine.mode import AnyMode, Setup
from patternhall.offline.header import Header, seat_named
from patternhall.protocol.values import Options, Result, Seat
from patternhall.tools.arena.ai_seat import AiSeat
from patternhall.tools.arena.bot_seat import BotSeat
from patternhall.tools.arena.entrants import Entrant
from patternhall.tools.arena.function_seat import FunctionSeat
from patternhall.tools.arena.line_seat import LineSeat
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.programs import launch_of, own_command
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
        both_lost = self.faults and self.reason != "finished"
        drawn = self.winner is None and not both_lost
        return 0.5 if drawn else float(self.winner == self.players[seat])

    def margin(self, seat: int) -> int:
        return self.scores[seat] - self.scores[1 - seat]


class Played(NamedTuple):
    games: list[Game]
    records: list[bytes]
    """Empty unless they were asked for, like `outputs`."""
    outputs: list[list[str]]
    """For each game and seat, the end of what the player wrote for its author."""


class Crashed(Exception):
    """A game that crashed, with its number and what happened."""


def play_pair(plan: Plan, number: int, keep: bool = False) -> Played:
    """Play two games, with the seats swapped. Raises Crashed or BadPlan.

    They share a deal, and the same plan and number always give the same pair. In a contest each
    has a deal of its own, and all chance comes from the operating system.
    """
    deal_number, a, b = plan.pair(number)
    mode, played = plan.mode, Played([], [], [])
    options = dict(mode.options(plan.options, False, bots=True))
    rng = Random(f"arena {plan.seed} {deal_number}")
    deal = mode.deal(rng, options)
    for side, (first, second) in enumerate([(a, b), (b, a)]):
        players = plan.players[first], plan.players[second]
        seats = [_card(seat, player) for seat, player in enumerate(players)]
        # Apart from `rng`, which belongs to the deal and the AI.
        chance = Random(f"arena {plan.seed} {deal_number} side {side}")
        if plan.contest:
            rng = chance = SystemRandom()
            deal, deal_number = _fresh_deal(mode, options, rng), 2 * number + side
        header = Header.dealt(mode, deal, options, seats, chance.randbytes(16).hex(), ROOM)
        outcome, outputs = _play(plan, header, players, rng, chance.getrandbits(32))
        game = _line(2 * number + side + 1, deal_number, players, outcome)
        for fault in game.faults:
            if fault.kind == "crash" and plan.on_crash == "stop":
                raise Crashed(game.number, f"{players[fault.seat].name} crashed: {fault.detail}")
        played.games.append(game)
        if keep:
            record = header.record(outcome.moves, msgspec.convert(outcome.result, Result))
            played.records.append(msgspec.json.encode(record))
            played.outputs.append(outputs)
    return played


def side_of(games: list[Game], seat: int) -> Pair:
    """The pair as the player who began it in this seat sees it."""
    (first, second), other = games, 1 - seat
    return Pair(
        (first.score(seat), second.score(other)), (first.margin(seat), second.margin(other))
    )


def _card(seat: int, player: Entrant) -> Seat:
    if player.kind == "level":
        return seat_named(seat, f"ai:{player.text}")
    name = player.name if len(player.name) <= NAME_LENGTH else "…" + player.name[1 - NAME_LENGTH :]
    return Seat(f"guest{seat}", name, "bot", True)


def _fresh_deal(mode: AnyMode, options: Options, rng: Random) -> object:
    """Deal until seat 0 begins, so that each player begins one game of a pair."""
    while True:
        deal = mode.deal(rng, options)
        match = Match.start(mode, deal, Setup(options, (None, None)))
        while not match.prompt(0) and not match.prompt(1):
            assert match.deadline is not None
            match, _ = match.fold({"type": "expire", "at_ms": match.deadline})
        if match.prompt(0):
            return deal


def _play(
    plan: Plan, header: Header, players: tuple[Entrant, Entrant], rng: Random, seed: int
) -> tuple[Outcome, list[str]]:
    loop, move_ms = asyncio.Runner(), plan.move_ms

    def sitter(seat: int, player: Entrant) -> Sitter:
        if player.kind == "level":
            return AiSeat(seat, player.text, rng)
        launch = launch_of(player, plan.wrap)
        if player.kind == "function":
            # With the same seed, it could foresee its rival's chance.
            own_seed = rng.getrandbits(32) if plan.contest else seed
            return FunctionSeat(header, seat, player.text, launch, move_ms, own_seed, plan.contest)
        if player.kind == "lines":
            return LineSeat(header, seat, shlex.join(own_command(player)), launch, move_ms)
        # A rival can find this seat's port, so the room's code is the key to it.
        own = replace(header, room=secrets.token_hex(8).upper()) if plan.contest else header
        return BotSeat(own, seat, launch, move_ms, loop)

    sitters = [sitter(seat, player) for seat, player in enumerate(players)]
    # Only a program can fail, so the AI need not prove itself against a stand-in.
    programs = all(player.kind != "level" for player in players)
    stand_ins = [AiSeat(seat, "easy", rng) for seat in range(2)] if programs else []
    outputs: list[str] = []
    with ExitStack() as leaving:
        leaving.callback(loop.close)
        for each in reversed(sitters):
            leaving.callback(lambda closing: outputs.append(closing.close()), each)
        outcome = referee(header.start, sitters, stand_ins)
    return outcome, outputs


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
