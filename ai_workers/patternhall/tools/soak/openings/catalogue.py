"""Picks the opening that a plan calls for."""

from patternhall.tools.soak.openings.challenge import Challenge
from patternhall.tools.soak.openings.lobby import Listed
from patternhall.tools.soak.openings.opening import Opening
from patternhall.tools.soak.openings.quick_match import QuickMatch
from patternhall.tools.soak.openings.rematch import Rematch
from patternhall.tools.soak.openings.tournament import Tournament
from patternhall.tools.soak.openings.unranked_daily import UnrankedDaily
from patternhall.tools.soak.plans import Plan, Settings
from patternhall.tools.soak.violation import Feature

_BY_FEATURE: dict[Feature | None, type[Opening]] = {
    "lobby": Listed,
    "quick-match": QuickMatch,
    "rematch": Rematch,
    "challenge": Challenge,
    "tournament": Tournament,
}


def opening_for(plan: Plan, settings: Settings) -> type[Opening]:
    if plan.mode.facts.daily and settings.visiting:
        return UnrankedDaily
    return _BY_FEATURE.get(plan.feature, Opening)
