"""Everything that a seed's people may set out to do.

A scenario is a function of the simulation. It is called once, before time starts, asks
`sim.has` whether this seed has it, and plans its steps with `player.later`.
"""

from tests.simulation.scenarios import accounts, crowd, meeting, people, rooms, tournaments

SCENARIOS = (
    people.arrive,
    people.second_device,
    rooms.games,
    rooms.host_closes_a_room,
    accounts.link,
    accounts.recovery_code,
    accounts.rename,
    accounts.replace_token,
    accounts.delete_player,
    accounts.ban,
    meeting.challenges,
    meeting.being_asked,
    meeting.agendas,
    tournaments.tournament,
    crowd.crowd,
)
