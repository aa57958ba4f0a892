"""The counts and violations of a soak so far. Only counts grow: the rest has a bound."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from patternhall.protocol.record import ActMove, Record
from patternhall.tools.soak.checks.conduct import Conduct
from patternhall.tools.soak.plans import Contender, Plan, Settings
from patternhall.tools.soak.targets.target import Gauges
from patternhall.tools.soak.timeline import Timeline
from patternhall.tools.soak.transcript import Transcript
from patternhall.tools.soak.violation import CHECKS, FEATURES, Violation

CASES_KEPT = 20


@dataclass
class Played:
    """One game as it was seen from outside, however far it got."""

    plan: Plan
    room: str | None = None
    transcripts: list[Transcript] = field(default_factory=list)
    contenders: list[Contender] = field(default_factory=list)
    """By seat. Bots take open seats as they arrive, so this may differ from the plan."""
    conduct: list[Conduct] = field(default_factory=list)
    """By seat."""
    side_requests: list[Transcript] = field(default_factory=list)
    """What was said before and after the game."""
    cut_short: bool = False
    """The soak resigned it, because the run was ending."""
    record_json: bytes | None = None
    record: Record | None = None
    violations: list[Violation] = field(default_factory=list)
    late_s: float = 0
    """How late the latest clock was, lag included."""


class Case(NamedTuple):
    violations: list[Violation]
    game: Played | None
    """None for what belongs to no game, such as a leak."""


@dataclass
class Share:
    games: int = 0
    score: float = 0


@dataclass
class Findings:
    settings: Settings | None = None
    timeline: Timeline = field(default_factory=Timeline)
    modes: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    features: Counter[str] = field(default_factory=Counter)
    conduct: defaultdict[str, Conduct] = field(default_factory=lambda: defaultdict(Conduct))
    """By kind of contender."""
    unfinished: int = 0
    """Games that a violation cut short. The server rightly holds on to their rooms."""
    cut_short: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    """By the server's limit."""
    peak_connections: int = 0
    guests_left: int = 0
    moves: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    violations: Counter[str] = field(default_factory=Counter)
    cases: list[Case] = field(default_factory=list)
    shares: defaultdict[tuple[str, str], Share] = field(default_factory=lambda: defaultdict(Share))
    """By two-seat mode, and by contender or seat."""
    late_s: float = 0
    before: Gauges | None = None
    after: Gauges | None = None
    time_scale: float = 1
    seconds: float = 0
    interrupted: bool = False
    ended: bool = False
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def games(self) -> int:
        return self.modes.total()

    def not_run(self) -> dict[str, str]:
        """Says of each check that has not run why it has not."""
        settings = self.settings
        why: dict[str, str] = {
            feature: "no game went through it" for feature in FEATURES if not self.features[feature]
        }
        if not (settings and settings.player):
            why["player"] = "there is no --player"
        if self.after is None or self.unfinished:
            why["leak"] = "the server's gauges were not read after the last game"
        if settings and settings.visiting:
            why["leak"] = "the server is not the soak's own"
        if not self.games:
            why = {check: "no game was played" for check in CHECKS if check != "server"}
        return {
            check: why[check] for check in CHECKS if check in why and not self.violations[check]
        }

    def faults_not_tried(self) -> list[str]:
        asked = self.settings.faults if self.settings else ()
        return [fault for fault in asked if not self.faults[fault]]

    def add_game(self, game: Played) -> None:
        self.modes[game.plan.mode.facts.mode] += 1
        self.late_s = max(self.late_s, game.late_s)
        self.add_case(game.violations, game)
        if game.plan.feature:
            self.features[game.plan.feature] += 1
        self.cut_short += game.cut_short
        self.unfinished += game.record_json is None
        for contender, conduct in zip(game.contenders, game.conduct, strict=False):
            if game.cut_short:
                del conduct.forfeits["resigned"]  # The soak did that in their name.
            self.conduct[contender.kind].absorb(conduct)
        if record := game.record:
            self.moves += sum(isinstance(move, ActMove) for move in record.moves)
            self.endings[record.result.reason] += 1
            if game.plan.mode.facts.quick_match and record.result.reason == "finished":
                self._add_shares(record, game.contenders)

    def add_case(self, violations: list[Violation], game: Played | None = None) -> None:
        # Past the bound there is still room for the first of each kind.
        novel = any(violation.check not in self.violations for violation in violations)
        self.violations.update(violation.check for violation in violations)
        if violations and (novel or len(self.cases) < CASES_KEPT):
            self.cases.append(Case(violations, game))

    def _add_shares(self, record: Record, contenders: list[Contender]) -> None:
        winners = record.result.winners
        scores = [float(seat in winners) if winners else 0.5 for seat in (0, 1)]
        # A game between two of a kind is one win and one loss, and would only blur the rate.
        earned = [("seat 0", scores[0]), ("seat 1", scores[1])]
        if len(set(contenders)) == 2:
            earned += zip(map(str, contenders), scores, strict=True)
        for who, score in earned:
            share = self.shares[record.mode, who]
            share.games += 1
            share.score += score
