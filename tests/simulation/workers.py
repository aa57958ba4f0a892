"""AI workers that die, hang and answer wrongly, and are replaced as the real pool would."""

from patternhall.protocol.jobs import Choice, Failure, Judge, Outcome, Solution, Turn, Verdict
from tests.simulation import moves


class FaultyWorker:
    """A `Worker`."""

    def __init__(self, world, process):
        self._world, self._process = world, process
        self._jobs, self._later = process.app.jobs, process.clock.later
        self._alive = True
        self._jobs.ready(self)

    def send(self, job):
        weather, rng = self._world.weather, self._world.rng
        if weather.strikes("dead worker"):
            return self._later(weather.spell(0.001, 1), self.kill)
        hung = weather.strikes("hung worker")
        outcome = Outcome(job.id, self._think(job.task), rng.choice([200, 200, 90_000]))
        if weather.strikes("wrong answer"):
            outcome = self._spoil(job, outcome)
        seconds = weather.spell(1, 10) if hung else weather.spell(0.001, 0.3)
        # Even after a kill, because an answer may be in the pipe by then.
        return self._later(seconds, lambda: self._jobs.answered(self, outcome))

    def kill(self):
        if self._alive:
            self._alive = False
            self._later(0.001, self._ended)

    def _ended(self):
        self._jobs.lost(self)
        if not self._process.app.context.lifecycle.stopping:
            backoff = self._world.weather.spell(0.2, 15)
            self._later(backoff, lambda: FaultyWorker(self._world, self._process))

    def _think(self, task):
        rng = self._world.rng
        if isinstance(task, Turn):
            action = moves.choose(rng, task.game, task.view, task.actions)
            return Choice(action, rng.randrange(2000))
        if isinstance(task, Judge):
            return Verdict(task.played, 0.0)
        return Solution(0, False, [{"type": "place", "slot": 0, "cell": 0}])

    def _spoil(self, job, outcome):
        rng, answer = self._world.rng, outcome.answer
        wrong = [
            Failure("out of memory"),
            Choice({"type": "place", "cell": 99}, 0),
            Choice(moves.illegal(rng, job.task.game), -5),
            Choice(answer.action, 10**12) if isinstance(answer, Choice) else Choice({}, 0),
            Verdict({}, 0.0),
            Solution(0, True, [{"type": "dance"}]),
        ]
        if rng.random() < 0.1:
            return Outcome(job.id + 1, answer, 0)
        return Outcome(job.id, rng.choice(wrong), 0)
