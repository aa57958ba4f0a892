"""What all the games of one soak share."""

import time
from typing import NamedTuple

from patternhall.soak.endurance.findings import Findings
from patternhall.soak.endurance.lag import Lag
from patternhall.soak.endurance.plans import Settings
from patternhall.soak.endurance.stage import Stage


class World(NamedTuple):
    settings: Settings
    stage: Stage
    time_scale: float
    findings: Findings
    lag: Lag

    def acknowledged(self, sent_at: float) -> None:
        now = time.monotonic()
        self.findings.timeline.now().latency.add(now - sent_at)
        self.lag.note(sent_at, now)
