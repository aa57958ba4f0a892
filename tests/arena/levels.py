"""Games between the AI's levels, as the arena plays them."""

from patternhall.engine.match import Match
from patternhall.engine.mode import Setup
from patternhall.tools.arena.ai_seat import AiSeat
from patternhall.tools.arena.entrants import Entrant
from patternhall.tools.arena.pairs import play_pair, side_of
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.referee import referee
from patternhall.tools.arena.strength import Tally


def play_levels(game, a, b, pairs, seed=0):
    plan = Plan(game, (Entrant("a", "level", a), Entrant("b", "level", b)), pairs, seed)
    tally = Tally()
    for number in plan.pairs:
        tally.add(side_of(play_pair(plan, number).games, 0))
    return tally


def play_game(mode, deal, levels, rng):
    match = Match.start(mode, deal, Setup(mode.options({}, False), tuple(levels)))
    return referee(match, [AiSeat(seat, level, rng) for seat, level in enumerate(levels)]).result
