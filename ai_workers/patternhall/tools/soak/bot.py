"""Decides what an outside bot does with a prompt: the AI's choice, or now and then an odd move.

Odd moves reach what good play never does: time-outs, refusals, restarts, giving up and resigning.
"""

from random import Random
from typing import NamedTuple

from patternhall.ai.strategies import STRATEGIES
from patternhall.protocol.jobs import Turn
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.soak.transcript import Message

HASTE = 5
"""Bots act this much sooner than the AI's human-like delay."""
IDLE_MS = 1_500
"""The longest real clock that a bot will let run out."""
ODD_MOVES = {"resign": 0.0007, "give_up": 0.004, "restart": 0.005, "idle": 0.015, "illegal": 0.01}
"""The chance of each at a prompt that allows it."""


class Intent(NamedTuple):
    after_s: float
    requests: list[Message]


def decide(update: Message, level: str, time_scale: float, rng: Random) -> Intent:
    room, prompt, clock_ms = update["room"], update["prompt"], update["clock_ms"]
    odd_moves = {odd_move for odd_move, chance in ODD_MOVES.items() if rng.random() < chance}
    if "resign" in odd_moves:
        return Intent(0, [{"type": "resign", "room": room}])
    if "idle" in odd_moves and clock_ms is not None and clock_ms <= IDLE_MS:
        return Intent(0, [])
    action, delay_ms = _choose(update, level, time_scale, rng)
    for odd_move in sorted(odd_moves.intersection(prompt["actions"])):
        action = {"type": odd_move}
    actions = [KITS[update["game"]].illegal, action] if "illegal" in odd_moves else [action]
    acts = [{"type": "act", "room": room, "prompt": prompt["number"], "action": a} for a in actions]
    return Intent(delay_ms / 1000 / time_scale / HASTE, acts)


def _choose(update: Message, level: str, time_scale: float, rng: Random) -> tuple[Message, int]:
    game, view, actions = update["game"], update["view"], tuple(update["prompt"]["actions"])
    if action := KITS[game].scripted_action(view, actions, rng):
        return action, 0
    clock_ms = None if update["clock_ms"] is None else int(update["clock_ms"] * time_scale)
    turn = Turn(game, update["mode"], level, update["seat"], view, actions, clock_ms)
    choice = STRATEGIES[game].choose(turn, rng.getrandbits(53), None)
    return choice.action, choice.delay_ms
