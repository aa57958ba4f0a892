"""Adds a run's people and their devices."""

from functools import partial

from tests.simulation.player import Player


def arrive(sim):
    rng = sim.rng
    for name in ("Ann", "Bo", "Cy", "Di")[: rng.randint(2, 4)]:
        player = Player(sim, name)
        sim.clock.later(rng.random(), player.client.connect)
        if rng.random() < 0.3:
            player.browse()
        if rng.random() < 0.15:
            player.later(rng.uniform(0, 40), partial(player.ask, "rename", name="Renamed"))


def second_device(sim):
    """Adds a device that plays the same seats, and so races the first for every prompt."""
    player = sim.players[0]

    def copy_the_token():
        if player.id:
            add_device(sim, player, "phone", player.client.hello)

    if sim.has("second device", 0.2):
        player.later(sim.rng.uniform(0, 20), copy_the_token)


def add_device(sim, player, kind, hello):
    twin = Player(sim, f"{player.client.name}'s {kind}")
    twin.client.hello = hello
    twin.client.connect()
