"""AI workers that die, hang and answer wrongly, and are replaced as the real pool would."""

from patternhall.protocol.jobs import Choice, Failure, Judge, Outcome, Solution, Turn, Verdict
from tests.simulation.games.catalogue import GAMES


class FaultyWorker:
    """A `Worker` that plays cheaply, and suffers the run's faults."""

    def __init__(self, sim, server):
        self._sim, self._server = sim, server
        self._jobs, self._later = server.app.jobs, server.clock.later
        self._alive = True
        self._jobs.ready(self)

    def send(self, job):
        faults, rng = self._sim.faults, self._sim.rng
        if faults.strikes("dead worker"):
            return self._later(faults.duration(0.001, 1), self.kill)
        hung = faults.strikes("hung worker")
        outcome = Outcome(job.id, self._think(job.task), rng.choice([200, 200, 90_000]))
        if faults.strikes("wrong answer"):
            outcome = self._spoil(job, outcome)
        seconds = faults.duration(1, 10) if hung else faults.duration(0.001, 0.3)
        # Even after a kill, because an answer may be in the pipe by then.
        return self._later(seconds, lambda: self._jobs.answered(self, outcome))

    def kill(self):
        if self._alive:
            self._alive = False
            self._later(0.001, self._ended)

    def _ended(self):
        self._jobs.lost(self)
        if not self._server.stopping:
            backoff = self._sim.faults.duration(0.2, 15)
            self._later(backoff, lambda: FaultyWorker(self._sim, self._server))

    def _think(self, task):
        rng = self._sim.rng
        if isinstance(task, Turn):
            action = GAMES[task.game].choose(rng, task.view, task.actions)
            return Choice(action, rng.randrange(2000))
        if isinstance(task, Judge):
            return Verdict(task.played, 0.0)
        return Solution(0, False, GAMES[task.game].LINE)

    def _spoil(self, job, outcome):
        rng, answer, game = self._sim.rng, outcome.answer, GAMES[job.task.game]
        wrong = [
            Failure("out of memory"),
            Choice(game.MALFORMED, 0),
            Choice(game.illegal(rng), -5),
            Choice(answer.action, 10**12) if isinstance(answer, Choice) else Choice({}, 0),
            Verdict({}, 0.0),
            Solution(0, True, [{"type": "dance"}]),
        ]
        if rng.random() < 0.1:
            return Outcome(job.id + 1, answer, 0)
        return Outcome(job.id, rng.choice(wrong), 0)
