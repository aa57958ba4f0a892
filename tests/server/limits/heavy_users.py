"""What one greedy guest or address does, for the tests of one server and of a cluster."""

from collections import Counter

from patternhall.protocol.jobs import Choice, Outcome
from patternhall.server.base.ids import new_code
from tests.server.play import KING, king_move

GREEDY, OTHER = "192.0.2.66", "198.51.100.7"


def outcomes(client, asked):
    replies = map(client.reply, asked)
    return Counter(reply.get("limit") or reply.get("code") or "ok" for reply in replies)


def steps_taken(stage, ask):
    """SQLite's own count of the work, in hundreds of instructions."""
    steps = []
    stage.database.set_progress_handler(lambda: steps.append(None), 100)
    ask()
    stage.database.set_progress_handler(None, 0)
    return len(steps)


def guess(client, rng, count, request="watch"):
    return [client.send(request, room=new_code(rng)) for _ in range(count)]


def drafted(player):
    """A High Score game in which `restart` is on offer."""
    room = player.create(KING, "high-score")
    while player.updates[room]["view"]["phase"] == "draft":
        king_move(player, room)
    return room


def restart(player, room, count):
    """Without waiting for the replies."""
    first = player.updates[room]["prompt"]["number"]
    return [
        player.send("act", room=room, prompt=number, action={"type": "restart"})
        for number in range(first, first + count)
    ]


def long_game(clock, player, restarts):
    room = drafted(player)
    for _ in range(restarts // 100):
        assert outcomes(player, restart(player, room, 100)) == {"ok": 100}
        clock.advance(1)
    player.act(room, "finish")
    return room


def think_for_the_budget(stage):
    """Workers take all the time that they are given for Pattern King, and none for the rest."""

    def send(worker, job):
        worker.seen.append(job)
        seconds = job.budget_ms / 1000 if job.task.game == KING else 0.001
        view = job.task.view
        action = {"type": "pass"}
        if job.task.game == KING:
            place = {"type": "place", "slot": 0, "cell": [*view["board"], 0].index(0)}
            action = {"type": "pick_goal", "slot": 0} if view["phase"] == "draft" else place
        outcome = Outcome(job.id, Choice(action, 0), int(seconds * 1e6))
        worker.clock.later(seconds, lambda: worker.jobs.answered(worker, outcome))

    for worker in stage.workers:
        worker.send = lambda job, worker=worker: send(worker, job)


def seconds_for(stage, ask):
    began = stage.clock.now()
    ask()
    return stage.clock.now() - began
