"""Links, recovery codes, new names, replaced tokens, deleted players and bans.

Most befall the first player, who may have a second device, so that they meet each other.
"""

from functools import partial

from tests.simulation.scenarios.people import add_device

TOO_LATE_SECONDS = 610


def link(sim):
    """Links a device by a code, typed in at once or too late, and sometimes on two devices."""
    rng, player = sim.rng, sim.players[0]

    def type_in(reply):
        for kind in ("tablet", "laptop")[: rng.randint(1, 2)] if reply["type"] == "ok" else ():
            late = rng.random() < 0.3 and sim.faults.longest > TOO_LATE_SECONDS
            seconds = TOO_LATE_SECONDS if late else sim.faults.duration(0.01, 5)
            player.later(seconds, partial(add_device, sim, player, kind, {"link": reply["link"]}))

    _maybe(sim, "link", 0.2, player, partial(player.ask, "link", type_in))


def recovery_code(sim):
    """Types a recovery code in on two devices, and sometimes makes another meanwhile."""
    player = sim.players[0]

    def type_in(reply):
        for kind in ("new phone", "desktop") if reply["type"] == "ok" else ():
            sign_in = partial(add_device, sim, player, kind, {"link": reply["code"]})
            player.later(sim.faults.duration(0.01, 20), sign_in)

    def make():
        player.ask("recovery_code", type_in)
        if sim.rng.random() < 0.4:
            player.later(sim.faults.duration(0.01, 20), partial(player.ask, "recovery_code"))

    _maybe(sim, "recovery code", 0.1, player, make)


def rename(sim):
    player = sim.players[0]
    _maybe(sim, "rename", 0.15, player, partial(player.ask, "rename", name="Renamed"))


def replace_token(sim):
    player = sim.players[0]
    _maybe(sim, "replace token", 0.2, player, partial(player.ask, "replace_token"))


def delete_player(sim):
    player = _someone(sim)
    _maybe(sim, "delete player", 0.12, player, partial(player.ask, "delete_player"))


def ban(sim):
    """Bans a player or an address. Half of the bans are lifted again."""
    rng, player, lifted = sim.rng, _someone(sim), sim.has("unban", 0.5)

    def give():
        subject = player.id if player.id and rng.random() < 0.7 else player.client.address
        lift = partial(sim.admin.give, "unban", come_back, subject=subject)
        then = partial(player.later, sim.faults.duration(0.1, 40), lift) if lifted else None
        sim.admin.give("ban", then, subject=subject)

    def come_back():
        for other in sim.players:
            if other.client.refused and not sim.checker.observed.final:
                other.client.connect()

    _maybe(sim, "ban", 0.12, player, give)


def _someone(sim):
    return sim.rng.choice([sim.players[0], sim.rng.choice(sim.players)])


def _maybe(sim, scenario, chance, player, step):
    if sim.has(scenario, chance):
        player.later(sim.faults.duration(2, 40), step)
