"""Which faults a seed has, how often they strike, and when they stop."""

from collections import Counter

CHANCES = {
    # For each commit.
    "slow commit": 0.04,
    "failed commit": 0.04,
    "failed commit that landed": 0.04,
    "crash before a commit": 0.01,
    "crash after a commit": 0.01,
    # For each read.
    "slow read": 0.1,
    "failed read": 0.15,
    # For each job.
    "dead worker": 0.15,
    "hung worker": 0.15,
    "wrong answer": 0.2,
    # For each message.
    "slow message": 0.03,
    "disconnection": 0.008,
    "duplicate": 0.15,
    # For each prompt.
    "last-moment move": 0.06,
    "missed turn": 0.03,
    "illegal move": 0.05,
    # For each second.
    "absence": 0.015,
    "store outage": 0.015,
    "crash": 0.015,
    "graceful stop": 0.015,
}
"""The most that each can be. A seed leaves half of them out, so that none drowns the rest."""


class Weather:
    def __init__(self, rng, clock):
        self._rng, self._clock = rng, clock
        self.calm_at = clock.now() + rng.uniform(20, 150)
        self.chances = {
            fault: most * rng.uniform(0.2, 1) * (rng.random() < 0.5)
            for fault, most in CHANCES.items()
        }
        self.struck = Counter()

    @property
    def calm(self):
        return self._clock.now() >= self.calm_at

    def strikes(self, fault):
        chance = self.chances[fault]
        if not chance or self._rng.random() >= chance or self.calm:
            return False
        self.struck[fault] += 1
        return True

    def now_and_then(self, fault, strike):
        """Call `strike` at random moments, until the calm."""

        def happen():
            if not self.calm:
                self.struck[fault] += 1
                strike()
                self.now_and_then(fault, strike)

        if chance := self.chances[fault]:
            self._clock.later(self._rng.expovariate(chance), happen)

    def spell(self, shortest, longest):
        """Seconds, with each order of magnitude as likely as the next."""
        return shortest * (longest / shortest) ** self._rng.random()
