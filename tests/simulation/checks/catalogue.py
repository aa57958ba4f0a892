"""Every check. Each event goes to them in this order, so the first names a fault that many see."""

from tests.simulation.checks.agendas import Agendas
from tests.simulation.checks.bans import Bans
from tests.simulation.checks.clocks import Clocks
from tests.simulation.checks.deletions import Deletions
from tests.simulation.checks.endings import Endings
from tests.simulation.checks.leaks import Leaks
from tests.simulation.checks.lobby import Lobby
from tests.simulation.checks.meeting import Challenges, Offers
from tests.simulation.checks.names import Names
from tests.simulation.checks.ownership import Ownership
from tests.simulation.checks.presence import Presence
from tests.simulation.checks.replies import Replies
from tests.simulation.checks.results import Results
from tests.simulation.checks.rules import Rules
from tests.simulation.checks.starts import Called, OneClock
from tests.simulation.checks.tokens import Tokens
from tests.simulation.checks.tournaments import Tournaments
from tests.simulation.checks.updates import Updates

CHECKS = (
    Ownership,
    Rules,
    Replies,
    Updates,
    OneClock,
    Called,
    Presence,
    Clocks,
    Endings,
    Results,
    Tournaments,
    Lobby,
    Challenges,
    Offers,
    Agendas,
    Deletions,
    Tokens,
    Names,
    Bans,
    Leaks,
)
