"""What all the games of one soak share."""

import time
from typing import NamedTuple

from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.plans import Settings
from patternhall.tools.soak.targets.target import Target


class Context(NamedTuple):
    settings: Settings
    target: Target
    time_scale: float
    findings: Findings
    lag: Lag

    def acknowledged(self, sent_at: float) -> None:
        now = time.monotonic()
        self.findings.timeline.now().latency.add(now - sent_at)
        self.lag.note(sent_at, now)
