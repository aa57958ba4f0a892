"""What a seat can do in any mode of the game, and how an answer is judged."""

from collections.abc import Container
from typing import Literal, TypedDict

from patternhall.engine import levels

GAME = "hidden-patterns"
LEVELS = (*levels.LEVELS, "perfect")
COUNTDOWN_MS = 3_000


class Answer(TypedDict):
    type: Literal["answer"]
    square: str


class Call(TypedDict):
    type: Literal["pass", "end", "give_up"]


Action = Answer | Call
Verdict = Literal["match", "repeat", "wrong"]


def judge(square: str, matches: Container[str], found: Container[str]) -> Verdict:
    if square in found:
        return "repeat"
    return "match" if square in matches else "wrong"
