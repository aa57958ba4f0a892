"""One pair of games: a deal played twice with the seats swapped, in process, on simulated time."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import AsyncExitStack
from random import Random
from typing import NamedTuple

from patternhall.ai.strategies import STRATEGIES
from patternhall.engine.catalogue import MODES
from patternhall.engine.match import Match, Move
from patternhall.engine.mode import AnyMode, Result, Setup
from patternhall.protocol.jobs import Turn
from patternhall.protocol.record import deal_hash
from patternhall.protocol.values import Seat
from patternhall.tools.arena.bot_seat import BotSeat
from patternhall.tools.harness.bot_process import parse_command


class Pairing(NamedTuple):
    game: str
    a: str
    b: str
    seed: int


class Pair(NamedTuple):
    """A's side of both games: first from seat 0, then from seat 1."""

    scores: tuple[float, float]
    """1 for a win, 0.5 for a draw and 0 for a loss."""
    margins: tuple[int, int]
    """A's points less B's."""


def is_command(player: str) -> bool:
    """A level is one bare word."""
    return " " in player or "/" in player


def two_seat_mode(game: str) -> AnyMode:
    return next(m for m in MODES.values() if m.facts.game == game and m.facts.quick_match)


def play_pair(pairing: Pairing, number: int) -> Pair:
    """The same pairing and number always give the same pair."""
    mode = two_seat_mode(pairing.game)
    rng = Random(f"arena {pairing.seed} {number}")
    deal = mode.deal(rng, mode.options({}, False))
    play = _play_hosted if is_command(pairing.a) or is_command(pairing.b) else play_game
    first = play(mode, deal, (pairing.a, pairing.b), rng)
    second = play(mode, deal, (pairing.b, pairing.a), rng)
    return Pair((_score(first, 0), _score(second, 1)), (_margin(first, 0), _margin(second, 1)))


def play_game(mode: AnyMode, deal: object, levels: Sequence[str], rng: Random) -> Result:
    """Play any mode to its end with the AI in every seat."""
    match = Match.start(mode, deal, Setup(mode.options({}, False), tuple(levels)))
    plans: dict[tuple[int, int], Move] = {}
    while match.result is None:
        prompts = [(seat, n) for seat, n in enumerate(match.numbers) if match.prompt(seat)]
        plans = {p: plans.get(p) or _plan(match, p[0], levels[p[0]], rng) for p in prompts}
        moves = list(plans.values())
        if (deadline := match.deadline) is not None:
            moves.append({"type": "expire", "at_ms": deadline})
        match, _ = match.fold(min(moves, key=lambda move: move["at_ms"]))
    return match.result


def _play_hosted(mode: AnyMode, deal: object, players: Sequence[str], rng: Random) -> Result:
    return asyncio.run(_host(mode, deal, players, rng))


async def _host(mode: AnyMode, deal: object, players: Sequence[str], rng: Random) -> Result:
    """Like `play_game`, for a mode of turns in which some players are commands."""
    levels = tuple(None if is_command(player) else player for player in players)
    match = Match.start(mode, deal, Setup(mode.options({}, False), levels))
    seats: list[Seat | None] = [
        Seat(f"ai:{level}", level, "ai", True, level)
        if level
        else Seat(f"guest{seat}", "Guest", "bot", True)
        for seat, level in enumerate(levels)
    ]
    sealed = deal_hash(deal, secrets.token_hex())
    bots = {s: BotSeat(match, s, seats, sealed) for s, level in enumerate(levels) if not level}
    async with AsyncExitStack() as programs:
        for seat, bot in bots.items():
            await programs.enter_async_context(bot.running(parse_command(players[seat])))
        while match.result is None:
            move, deadline = None, match.deadline
            for seat, level in enumerate(levels):
                if match.prompt(seat):
                    move = _plan(match, seat, level, rng) if level else await bots[seat].move()
            if deadline is not None and (move is None or move["at_ms"] > deadline):
                move = {"type": "expire", "at_ms": deadline}
            assert move is not None
            match, step = match.fold(move)
            for bot in bots.values():
                bot.show(match, step.events)
    return match.result


def _plan(match: Match, seat: int, level: str, rng: Random) -> Move:
    facts, now_ms, deadline = match.mode.facts, match.at_ms, match.deadline
    clock_ms = None if deadline is None else deadline - now_ms
    view = match.view(seat, now_ms)
    turn = Turn(facts.game, facts.mode, level, seat, view, match.prompt(seat), clock_ms)
    choice = STRATEGIES[facts.game].choose(turn, rng.getrandbits(53), None)
    return {"type": "act", "at_ms": now_ms + choice.delay_ms, "seat": seat, "action": choice.action}


def _score(result: Result, seat: int) -> float:
    return float(seat in result["winners"]) if result["winners"] else 0.5


def _margin(result: Result, seat: int) -> int:
    return (result["scores"][seat] or 0) - (result["scores"][1 - seat] or 0)
