"""Runs each case, with a room, an opponent and a proxy, and gives its verdict."""

import asyncio
import contextlib
import random
from collections.abc import AsyncGenerator, Sequence
from typing import Any, Literal, NamedTuple

from patternhall.client import (
    Action,
    Update,
    connect,
)
from patternhall.client.blocking import DECLINED
from patternhall.engine.catalogue import MODES
from patternhall.tools.certify.case_proxy import CaseProxy, Flaw
from patternhall.tools.certify.cases import PLAIN, TURN_SECONDS, Case, Fixture
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.harness.bot_process import Program
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.harness.proxy import address, serve_proxy
from patternhall.tools.traffic import Message

FACTS = {mode.facts.mode: mode.facts for mode in MODES.values()}
USUAL_MODES = tuple(name for name, facts in FACTS.items() if facts.quick_match)
CLOCK_OPTION = {mode: name for kit in KITS.values() for mode, name in kit.clock_option.items()}


class Verdict(NamedTuple):
    case: str
    mode: str | None
    outcome: Literal["pass", "fail", "skip"]
    problem: str | None = None
    mend: str | None = None
    """How to fix it, under the name that `--json` gives it."""
    frames: Sequence[Message] = ()
    output: str = ""


class Declined(Exception):
    pass


class Runner:
    """Runs cases against one program.

    Unless the modes are `claimed`, a program may decline one by its exit status.
    """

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

    async def run_cases(self, cases: Sequence[Case], jobs: int) -> AsyncGenerator[Verdict]:
        """Run the cases, and yield each verdict.

        The plain case runs first, in every mode. Unless it fails, each other runs in one.
        """
        room_for_more = asyncio.Semaphore(jobs)

        async def in_turn(case: Case, modes: Sequence[str]) -> Verdict:
            async with room_for_more:
                return await self.judge(case, modes)

        # Modes without a clock come first: they do not hurry a slow client.
        modes = sorted(
            self.modes, key=lambda mode: (mode not in CLOCK_OPTION, mode not in USUAL_MODES)
        )
        plain = [asyncio.create_task(in_turn(PLAIN, [m])) for m in self.modes if PLAIN in cases]
        hard = [case for case in cases if case is not PLAIN]
        # These start as there is room, so that a sound client does not wait for its longest game.
        tasks = plain + [asyncio.create_task(in_turn(c, modes)) for c in hard if not c.alone]

        def drop_hard_cases(done: asyncio.Task[Verdict]) -> None:
            if not done.cancelled() and not done.exception() and done.result().outcome == "fail":
                for task in tasks[len(plain) :]:
                    task.cancel()

        for task in plain:
            task.add_done_callback(drop_hard_cases)
        try:
            for task in plain:
                yield await task
            if any(task.result().outcome == "fail" for task in plain):
                for case in hard:
                    yield Verdict(case.name, None, "skip", "the plain case must pass first")
                return
            for task in tasks[len(plain) :]:
                yield await task
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for case in hard:
            if case.alone:
                yield await self.judge(case, modes)

    async def judge(self, case: Case, modes: Sequence[str]) -> Verdict:
        """Run a case in the first of the modes that suits both the case and the program."""
        for mode in modes:
            if mode not in self._declined and (mode in USUAL_MODES or not case.needs_turns):
                try:
                    return await self._run_case(case, mode)
                except Declined:
                    self._declined.add(mode)
        if case is PLAIN:
            return Verdict(case.name, modes[0], "skip", "it declines this mode")
        return Verdict(case.name, None, "skip", "it plays no mode that suits this case")

    async def _run_case(self, case: Case, mode: str) -> Verdict:
        facts, proxy = FACTS[mode], CaseProxy(self.patience)
        solo = facts.seats[0] == 1
        options = (
            {CLOCK_OPTION[mode]: TURN_SECONDS} if case.clocked and mode in CLOCK_OPTION else {}
        )
        async with contextlib.AsyncExitStack() as stack:
            host = await stack.enter_async_context(connect(self.server.url, name="Examiner"))
            seats = ["me"] if solo else ["me", "open"]
            room = await host.create(facts.game, mode, seats, options=options)
            if solo:
                proxy.token = host.token
            else:
                stack.push_async_callback(_dismiss, asyncio.create_task(room.play(_opponent)))
            listener = await stack.enter_async_context(serve_proxy(self.server.url, proxy))
            stack.callback(proxy.close)
            program = Program(self.command, address(listener), room.code)
            await stack.enter_async_context(program)
            try:
                await self._play(case, Fixture(proxy, program, room, self.server))
            except Flaw as flaw:
                fix, frames = flaw.fix or case.fix, list(proxy.frames)
                return Verdict(case.name, mode, "fail", str(flaw), fix, frames, program.output)
        return Verdict(case.name, mode, "pass")

    async def _play(self, case: Case, fixture: Fixture) -> None:
        proxy = fixture.proxy
        playing = asyncio.ensure_future(case.play(fixture))
        exited = asyncio.create_task(fixture.program.wait())
        endings: list[asyncio.Future[Any]] = [playing, proxy.flaw]
        try:
            await asyncio.wait([*endings, exited], return_when=asyncio.FIRST_COMPLETED)
            if proxy.over:
                await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            if proxy.flaw.done():
                raise proxy.flaw.result()
            if playing.done():
                return playing.result()
            if exited.result() == DECLINED and not proxy.acted and not self.claimed:
                raise Declined
            raise Flaw(f"it exited with status {exited.result()} before the game was over")
        finally:
            playing.cancel()
            exited.cancel()
            await asyncio.gather(playing, exited, return_exceptions=True)


async def _dismiss(opponent: asyncio.Task[Any]) -> None:
    """Stop our own player.

    If our own player failed, that is raised in place of a verdict that blames the client.
    """
    if opponent.done():
        opponent.result()
    opponent.cancel()


async def _opponent(update: Update[Any, Any]) -> Action:
    return random.choice(KITS[update.game].quick_actions(update))
