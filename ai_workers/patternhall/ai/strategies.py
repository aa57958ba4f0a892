"""Which code answers which job, whatever carried the job here. A new game adds its line."""

import time
from collections.abc import Callable, Collection
from typing import NamedTuple

import msgspec

from patternhall.ai import hidden_patterns, pattern_king
from patternhall.protocol import jobs

MAX_REASON = 300
UNKNOWN_ID = -1
"""In the outcome of a job so broken that it has no id."""


class Strategy(NamedTuple):
    """One game's AI. Each function takes a task, a seed and a budget in real milliseconds.

    With None for a budget it counts its work instead, so that the answer follows from the seed.
    """

    levels: Collection[str]
    choose: Callable[[jobs.Turn, int, int | None], jobs.Choice]
    judge: Callable[[jobs.Judge, int, int | None], jobs.Verdict] | None = None
    solve: Callable[[jobs.Solve, int, int | None], jobs.Solution] | None = None


STRATEGIES = {
    "hidden-patterns": Strategy(hidden_patterns.LEVELS, hidden_patterns.choose),
    "pattern-king": Strategy(
        pattern_king.LEVELS, pattern_king.choose, pattern_king.judge, pattern_king.solve
    ),
}


def answer(task: jobs.Task, seed: int, budget_ms: int | None) -> jobs.Answer:
    """Have the game's strategy do a task. Raises ValueError for a task that no strategy takes."""
    strategy = STRATEGIES.get(task.game)
    if strategy is None:
        raise ValueError(f"there is no AI for the game {task.game!r}")
    if isinstance(task, jobs.Turn):
        if task.level not in strategy.levels:
            raise ValueError(f"{task.game} has no level {task.level!r}")
        return strategy.choose(task, seed, budget_ms)
    if isinstance(task, jobs.Judge) and strategy.judge:
        return strategy.judge(task, seed, budget_ms)
    if isinstance(task, jobs.Solve) and strategy.solve:
        return strategy.solve(task, seed, budget_ms)
    raise ValueError(f"{task.game} has no task {task.__struct_config__.tag!r}")


def work(job: jobs.Job, *, timed: bool = True) -> jobs.Outcome:
    """Do a job, and give a Failure in place of any exception. Untimed, the answer is repeatable."""
    began_ns = time.process_time_ns()
    found: jobs.Answer | jobs.Failure
    try:
        found = answer(job.task, job.seed, job.budget_ms if timed and job.timed else None)
    except Exception as problem:
        found = _failure(problem)
    return jobs.Outcome(job.id, found, (time.process_time_ns() - began_ns) // 1000)


def work_encoded(message: bytes) -> bytes:
    """Do a job as `work` does, from msgpack to msgpack. It never raises either."""
    try:
        encoded = msgspec.msgpack.encode(work(jobs.decode_job(message)))
        if len(encoded) > jobs.MAX_MESSAGE_BYTES:
            raise ValueError("the answer is too long to send")
    except Exception as problem:
        return msgspec.msgpack.encode(jobs.Outcome(_id_of(message), _failure(problem), 0))
    return encoded


class _Numbered(msgspec.Struct):
    id: int


def _id_of(message: bytes) -> int:
    try:
        return msgspec.msgpack.decode(message, type=_Numbered).id
    except (ValueError, RecursionError):
        return UNKNOWN_ID


def _failure(problem: Exception) -> jobs.Failure:
    return jobs.Failure(f"{type(problem).__name__}: {problem}"[:MAX_REASON])
