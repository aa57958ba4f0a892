"""What all the games of one soak share."""

import asyncio
import time
from dataclasses import dataclass, field

from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.guests import Guests
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.plans import Settings
from patternhall.tools.soak.targets.target import Target


@dataclass(frozen=True)
class Context:
    settings: Settings
    dialer: Dialer
    time_scale: float
    findings: Findings
    lag: Lag
    guests: Guests
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a game's players wait for their quick match."""
    closing: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when the run must end. Games under way are then resigned."""

    @property
    def target(self) -> Target:
        return self.dialer.target

    def acknowledged(self, sent_at: float) -> None:
        now = time.monotonic()
        self.findings.timeline.now().latency.add(now - sent_at)
        self.lag.note(sent_at, now)
