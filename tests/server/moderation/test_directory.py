"""Finding each other by name, and among recent opponents."""

from tests.server.limits.heavy_users import steps_taken
from tests.server.play import KING, admin


def play(stage, one, other):
    other.ok("join", room=(room := one.create(KING, "duel")))
    other.ok("resign", room=room)
    stage.clock.advance(1)


def test_only_those_who_could_be_challenged_are_offered(make_stage):
    stage = make_stage(unlimited=True)
    asker = stage.player()
    names = "away", "willing bot", "bot", "shy", "blocked", "blocking", "banned", "deleted"
    others = {name: stage.player(name=f"Zoë {name}", bot="bot" in name) for name in names}
    for other in others.values():
        play(stage, asker, other)
    others["away"].close()
    others["willing bot"].ok("allow_challenges", allow=True)
    others["shy"].ok("allow_challenges", allow=False)
    asker.ok("block", player=others["blocked"].id)
    others["blocking"].ok("block", player=asker.id)
    admin(stage, "ban", subject=others["banned"].id)
    others["deleted"].ok("delete_player")

    offered = [others[name].welcome["player"] for name in names[:2]]
    page = asker.ok("find_players", name="ZOE ")
    assert (page["players"], page["found"]) == (offered, [])
    assert asker.ok("recent_opponents")["players"] == offered[::-1]
    admin(stage, "grant", player=asker.id, role="moderator")
    assert len(asker.ok("find_players", name="zoe")["found"]) == 7


def test_names_are_indexed_as_they_come_and_ten_times_as_many_cost_no_more(make_stage):
    stage, costs = make_stage(unlimited=True), []
    needle = stage.player(name="A needle")
    for numbers in (range(299), range(299, 2999)):
        stage.database.executemany(
            "INSERT INTO players (id, name, bot, seen_ms) VALUES (?, ?, 0, ?)",
            [(f"p{number}", f"Hay {number}", stage.clock.wall_ms()) for number in numbers],
        )
        stage.restart()
        stage.clock.advance(5)
        asker = stage.player(token=needle.token)
        assert len(asker.ok("find_players", name="eedl")["players"]) == 1
        costs.append(
            [
                steps_taken(stage, lambda a=asker, name=name: a.ok("find_players", name=name))
                for name in ("eedl", "hay", "q")
            ]
        )
    assert all(many <= 1.2 * few + 1 for few, many in zip(*costs, strict=True)), costs
    for _ in range(50):
        stage.player()
    stage.clock.advance(1)
    unindexed = stage.database.execute("SELECT count(*) FROM players WHERE search_name IS NULL")
    assert unindexed.fetchone() == (0,)
