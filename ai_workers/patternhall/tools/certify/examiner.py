"""Sets the scene for each case, with a room, an opponent and a relay, and gives the verdict."""

import asyncio
import contextlib
import random
from collections.abc import AsyncGenerator, Sequence
from typing import Any, Literal, NamedTuple

from patternhall.client import (
    Action,
    Answer,
    Burn,
    DrawGoal,
    DrawTile,
    End,
    Pass,
    PickGoal,
    Place,
    Update,
    connect,
)
from patternhall.client.blocking import DECLINED
from patternhall.engine.catalogue import MODES
from patternhall.engine.hidden_patterns import find_matches
from patternhall.tools.certify.cases import PLAIN, TURN_SECONDS, Case, Scene
from patternhall.tools.certify.trial import Fault, Trial
from patternhall.tools.harness.bot_process import Program
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.harness.proxy import address, relay
from patternhall.tools.traffic import Message

FACTS = {mode.facts.mode: mode.facts for mode in MODES.values()}
USUAL_MODES = tuple(name for name, facts in FACTS.items() if facts.quick_match)


class Verdict(NamedTuple):
    case: str
    mode: str | None
    outcome: Literal["pass", "fail", "skip"]
    problem: str | None = None
    mend: str | None = None
    frames: Sequence[Message] = ()
    output: str = ""


class Declined(Exception):
    pass


class Examiner:
    """Unless the modes are `claimed`, a program may decline one by its exit status."""

    def __init__(
        self,
        server: PrivateServer,
        command: Sequence[str],
        claimed: Sequence[str] = (),
        patience: float = 30,
    ) -> None:
        self.server = server
        self.command = command
        self.claimed = bool(claimed)
        self.modes = tuple(dict.fromkeys(claimed)) or USUAL_MODES
        self.patience = patience
        self._declined: set[str] = set()

    async def examine(self, cases: Sequence[Case], jobs: int) -> AsyncGenerator[Verdict]:
        """The plain case runs in every mode, and each other one in a single mode."""
        room_for_more = asyncio.Semaphore(jobs)

        async def in_turn(case: Case, modes: Sequence[str]) -> Verdict:
            async with room_for_more:
                return await self.judge(case, modes)

        # A duel has no countdown to sit through, and no clock to hurry a slow client.
        modes = sorted(self.modes, key=lambda mode: (mode != "duel", mode not in USUAL_MODES))
        runs = [(PLAIN, [mode]) for mode in self.modes if PLAIN in cases]
        runs += [(case, modes) for case in cases if case is not PLAIN and not case.alone]
        tasks = [asyncio.create_task(in_turn(*run)) for run in runs]
        try:
            for task in tasks:
                yield await task
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for case in cases:
            if case.alone:
                yield await self.judge(case, modes)

    async def judge(self, case: Case, modes: Sequence[str]) -> Verdict:
        """In the first of the modes that suits both the case and the program."""
        for mode in modes:
            if mode not in self._declined and (mode in USUAL_MODES or not case.needs_turns):
                try:
                    return await self._stage(case, mode)
                except Declined:
                    self._declined.add(mode)
        if case is PLAIN:
            return Verdict(case.name, modes[0], "skip", "it declines this mode")
        return Verdict(case.name, None, "skip", "it plays no mode that suits this case")

    async def _stage(self, case: Case, mode: str) -> Verdict:
        facts, trial = FACTS[mode], Trial(self.patience)
        solo = facts.seats[0] == 1
        options = {"turn_seconds": TURN_SECONDS} if case.clocked and mode == "duel" else {}
        async with contextlib.AsyncExitStack() as stack:
            host = await stack.enter_async_context(connect(self.server.url, name="Examiner"))
            seats = ["me"] if solo else ["me", "open"]
            room = await host.create(facts.game, mode, seats, options=options)
            if solo:
                trial.token = host.token
            else:
                stack.push_async_callback(_dismiss, asyncio.create_task(room.play(_opponent)))
            listener = await stack.enter_async_context(relay(self.server.url, trial))
            stack.callback(trial.close)
            program = Program(self.command, address(listener), room.code)
            await stack.enter_async_context(program)
            try:
                await self._play(case, Scene(trial, program, room, self.server))
            except Fault as fault:
                mend, frames = fault.mend or case.mend, list(trial.frames)
                return Verdict(case.name, mode, "fail", str(fault), mend, frames, program.output)
        return Verdict(case.name, mode, "pass")

    async def _play(self, case: Case, scene: Scene) -> None:
        trial = scene.trial
        playing = asyncio.ensure_future(case.play(scene))
        exited = asyncio.create_task(scene.program.wait())
        endings: list[asyncio.Future[Any]] = [playing, trial.fault]
        try:
            await asyncio.wait([*endings, exited], return_when=asyncio.FIRST_COMPLETED)
            if trial.over:
                await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            if trial.fault.done():
                raise trial.fault.result()
            if playing.done():
                return playing.result()
            if exited.result() == DECLINED and not trial.acted and not self.claimed:
                raise Declined
            raise Fault(f"it exited with status {exited.result()} before the game was over")
        finally:
            playing.cancel()
            exited.cancel()
            await asyncio.gather(playing, exited, return_exceptions=True)


async def _dismiss(opponent: asyncio.Task[Any]) -> None:
    """If our own player failed, that is raised in place of a verdict that blames the client."""
    if opponent.done():
        opponent.result()
    opponent.cancel()


async def _opponent(update: Update[Any, Any]) -> Action:
    """Quick and always legal, and varied enough to show the client most kinds of event."""
    assert update.prompt is not None and update.view is not None
    view, actions = update.view, update.prompt.actions
    choices: list[Action]
    if "draw_goal" in actions:
        choices = [DrawGoal(), PickGoal(0)]
    elif "place" in actions:
        choices = [Place(view.board.index(0), None if view.has_drawn else 0)]
        choices += [Burn(0), DrawTile()] if "burn" in actions else []
    elif update.mode == "race":
        hidden = set(find_matches(view.board, view.target)) - set(view.found)
        choices = [Answer(min(hidden)) if hidden else End()]
    elif "answer" in actions:
        choices = [Answer(find_matches(view.board, view.target)[0]), End(), *[Pass()] * 4]
    else:
        choices = [Pass()]
    return random.choice(choices)
