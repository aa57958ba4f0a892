"""Which faults a seed has, how often they strike, and when they stop."""

from collections import Counter
from math import inf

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
    # For each message of a client's.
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

CLUSTER_CHANCES = CHANCES | {
    # For each commit.
    "freeze before a commit": 0.02,
    # For each game that starts.
    "cut as a game starts": 0.3,
    # For each message between nodes.
    "lost bus message": 0.03,
    "slow bus message": 0.005,
    # For each piece of work on a lease.
    "slow lease": 0.02,
    "failed lease": 0.1,
    # For each prompt.
    "last-moment move": 0.1,
    "missed turn": 0.1,
    "node lost late in a turn": 0.08,
    # For each second.
    "crash": 0.04,
    "graceful stop": 0.04,
    "freeze": 0.08,
    "drain": 0.05,
    "bus outage": 0.02,
    "node off the bus": 0.03,
    "database outage": 0.02,
}


class Faults:
    def __init__(self, rng, clock, cluster, only):
        self._rng, self._clock = rng, clock
        self.end_at = clock.now() + (rng.uniform(15, 45) if cluster else rng.uniform(20, 150))
        self.longest = 25 if cluster else inf
        if cluster and rng.random() < 0.1:
            self.longest = 80
        """Of any wait. Nodes beat twice a second, so in a cluster even idle time costs CPU."""
        most = CLUSTER_CHANCES if cluster else CHANCES
        if only:
            self.chances = {fault: 3 * most[fault] * (fault in only) for fault in most}
        else:
            self.chances = {f: most[f] * (rng.uniform(0.2, 1) * (rng.random() < 0.5)) for f in most}
        self.struck = Counter()
        self.disturbed_until = clock.now()
        """When the last fault of a server, its store or its bus ends."""

    @property
    def over(self):
        return self._clock.now() >= self.end_at

    def strikes(self, fault):
        chance = self.chances[fault]
        if not chance or self._rng.random() >= chance or self.over:
            return False
        self.struck[fault] += 1
        return True

    def at_random(self, fault, strike):
        """Call `strike` at random moments, until the faults are over."""

        def happen():
            if not self.over:
                self.struck[fault] += 1
                strike()
                self.at_random(fault, strike)

        if chance := self.chances[fault]:
            self._clock.later(self._rng.expovariate(chance), happen)

    def duration(self, shortest, longest):
        """Draws a number of seconds, with each order of magnitude as likely as the next."""
        return shortest * (min(longest, self.longest) / shortest) ** self._rng.random()

    def disturb(self, seconds=0.0):
        """Note that a server, its store or its bus is at fault for this long, and give it back."""
        self.disturbed_until = max(self.disturbed_until, self._clock.now() + seconds)
        return seconds
