"""Hints and par: requests that a worker answers, and that may mark the game as assisted.

Each comes to the room twice, first to be checked and sent off, then with the worker's answer. The
room goes on in between, and the mark is stored before the player sees anything.
"""

from functools import partial

import msgspec
from msgspec.structs import replace

from patternhall.engine.match import Match
from patternhall.engine.mode import Illegal, Solvable
from patternhall.protocol import requests as ask
from patternhall.protocol.catalogue import Action
from patternhall.protocol.errors import Refusal
from patternhall.protocol.jobs import Answer, Choice, Solution, Solve, Task
from patternhall.protocol.replies import HintGiven, Ok, ParFound
from patternhall.server.jobs import no_worker
from patternhall.server.rooms.ai_seats import THINK_MS, read_action, turn_task
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.events import Assisted, Entry, Solved
from patternhall.server.rooms.permissions import check_has_aid, seat_or_refuse
from patternhall.server.rooms.room import Room

HINT_LEVEL = "hard"
PAR_MS = 2000


def hint(room: Room, call: Call, request: ask.Hint) -> None:
    head, match = room.state.head, room.state.match
    seat = seat_or_refuse(head, call.viewer.player.id)
    check_has_aid(head, "hint")
    if head.created.tournament:
        raise Refusal("forbidden", "there are no hints in a tournament")
    if len(head.players) > 1:
        raise Refusal("forbidden", "there are no hints in a game against another player")
    if match is None or not match.prompt(seat):
        raise Refusal("stale" if call.answer else "illegal", "ask for a hint when it is your turn")
    number = match.numbers[seat]
    if call.answer is None:
        task = turn_task(match, seat, HINT_LEVEL, room.now_ms())
        return _ask(room, replace(call, prompt=number), task, THINK_MS)
    if call.prompt != number:
        raise Refusal("stale", "the game moved on before the hint was ready: ask again")
    action = read_action(call.answer.action) if isinstance(call.answer, Choice) else None
    if action is None or not _is_legal(match, seat, action):
        raise no_worker()
    return _give(room, call, [], True, HintGiven(id=call.id, prompt=number, action=action))


def par(room: Room, call: Call, request: ask.Par) -> None:
    head, match = room.state.head, room.state.match
    seat_or_refuse(head, call.viewer.player.id)
    check_has_aid(head, "par")
    assert match is not None and isinstance(match.mode, Solvable)
    solution = head.par or call.answer
    if solution is None:
        return _ask(room, call, Solve(head.created.game, match.mode.puzzle(match.state)), PAR_MS)
    if not isinstance(solution, Solution):
        raise no_worker()
    line = [action for fields in solution.line if (action := read_action(fields))]
    if len(line) != len(solution.line):
        raise no_worker()
    shown = line if request.line else None
    found = ParFound(id=call.id, score=solution.score, proven=solution.proven, line=shown)
    return _give(room, call, [] if head.par else [Solved(solution)], request.line, found)


def _is_legal(match: Match, seat: int, action: Action) -> bool:
    fields = msgspec.to_builtins(action)
    try:
        match.fold({"type": "act", "at_ms": match.at_ms, "seat": seat, "action": fields})
    except Illegal:
        return False
    return True


def _ask(room: Room, call: Call, task: Task, budget_ms: int) -> None:
    services, router, clock = room.services, room.router, room.context.clock

    def answered(answer: Answer | None) -> None:
        room.aids_pending -= 1
        if answer is None or call.viewer.gone:  # What nobody will see must not mark the game.
            call.refuse(no_worker())
            room.run()
        else:
            router.submit(replace(call, answer=answer, arrived=clock.now()))

    payer = services.admission.admit_aid(call.viewer.player.id)
    room.aids_pending += 1
    services.jobs.submit_aid(task, budget_ms, answered, payer, lambda: call.viewer.gone)


def _give(room: Room, call: Call, entries: list[Entry], assists: bool, reply: Ok) -> None:
    if assists and not room.state.head.assisted and not room.state.over:
        entries.append(Assisted())
    if entries:
        room.commit(entries, call, partial(call.reply, reply))
    else:
        call.reply(reply)
