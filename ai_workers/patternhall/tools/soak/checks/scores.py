"""A second opinion on each result, from slow and plain rules that share no code with the engine."""

from collections.abc import Iterator

from patternhall.tools.games.catalogue import KITS
from patternhall.tools.soak.checks.evidence import Evidence
from patternhall.tools.soak.violation import Violation


def check(evidence: Evidence) -> Iterator[Violation]:
    record = evidence.record
    scores = KITS[record.game].recount(evidence)
    if scores != record.result.scores:
        yield Violation("outcome", f"the scores are {record.result.scores}, but we count {scores}")
    if evidence.matches[0].mode.facts.quick_match and record.result.reason == "finished":
        winners = [seat for seat in (0, 1) if (scores[seat] or 0) > (scores[1 - seat] or 0)]
        if winners != record.result.winners:
            yield Violation("outcome", f"{scores} was won by {record.result.winners}")
