"""One tournament on several nodes, with PostgreSQL's own locks."""

from tests.server.play import KING


def test_a_tournament_outlives_the_node_that_was_pairing_it(rig):
    doomed, *others = rig.add(3)
    organiser = doomed.player()
    fields = {"title": "Cup", "game": KING, "format": "swiss", "rounds": 3, "key": "k"}
    code = organiser.ok("create_tournament", **fields)["tournament"]
    players = [others[number % 2].player() for number in range(7)]
    for player in players:
        player.ok("enter", tournament=code)
    players[0].ok("tournament", tournament=code, follow=True)
    rig.clock.advance(1)
    organiser.ok("start_tournament", tournament=code)
    doomed.freeze()

    by_id = {player.id: player for player in players}
    for number in (1, 2, 3):
        rig.clock.advance(10)
        page = players[1].ok("tournament", tournament=code)
        assert page["round"] == number
        for pairing in page["pairings"][:3]:
            assert all(pairing["live"] in by_id[id].updates for id in pairing["players"])
            by_id[pairing["players"][0]].ok("resign", room=pairing["live"])
    rig.clock.advance(2)

    news = [message for message in players[0].heard if message["type"] == "tournament"][-1]
    assert (news["about"]["ending"], sum(row["points"] for row in news["standings"])) == (
        "finished",
        12,
    )
    assert rig.sql.execute("SELECT count(*) FROM rooms").fetchone() == (9,)
    assert players[2].ok("tournament_history")["entries"][0]["rank"]
    assert players[2].ok("tournaments")["tournaments"] == []
    players[2].ok("delete_player")


def test_a_node_that_missed_the_end_catches_up(rig):
    here, frozen = rig.add(2)
    organiser, looker = here.player(), frozen.player()
    code = organiser.ok("create_tournament", title="Cup", game=KING, format="swiss")["tournament"]
    looker.ok("tournament", tournament=code, follow=True)
    rig.clock.advance(1)
    frozen.freeze()
    rig.clock.advance(15)
    organiser.ok("end_tournament", tournament=code)
    rig.clock.advance(1)
    frozen.thaw()
    rig.clock.advance(10)
    assert frozen.metric("tournaments") == 0
    assert looker.heard[-1]["about"]["status"] == "over"


def test_an_outage_a_correction_and_a_series_across_nodes(rig):
    nodes = rig.add(2)
    organiser, fields = nodes[0].player(), {"title": "Cup", "game": KING, "format": "swiss"}
    code = organiser.ok("create_tournament", **fields, approval=True, listed=True)["tournament"]
    players = [nodes[number % 2].player() for number in range(4)]
    for player in players:
        player.ok("enter", tournament=code)
        organiser.ok("approve", tournament=code, player=player.id)
    organiser.ok("start_tournament", tournament=code)
    rig.clock.advance(6)
    for player in players:
        player.close()
    rig.clock.advance(125)
    assert organiser.ok("tournament", tournament=code)["about"]["held"] == "outage"

    back = {it.id: nodes[1].player(token=it.token) for it in players}
    for _ in range(2):
        rig.clock.advance(2)
        for pairing in organiser.ok("tournament", tournament=code)["pairings"]:
            back[pairing["players"][0]].ok("resign", room=pairing["live"])
    rig.clock.advance(2)
    pairing = organiser.ok("tournament", tournament=code, round=1)["pairings"][0]
    assert len(pairing["void"]) == 1
    organiser.ok("set_result", tournament=code, room=pairing["rooms"][0], winner=None)

    second = organiser.ok("create_tournament", **fields, approval=True, after=code)["tournament"]
    regular = back[players[0].id]
    regular.ok("enter", tournament=second)
    assert regular.ok("tournament", tournament=second)["about"]["entrants"] == 1
    series = regular.ok("series", tournament=second)
    points = [row["points"] for row in series["standings"]]
    assert (series["events"], sum(points), sum(it % 1 for it in points)) == ([code, second], 4, 1)
    assert len(regular.ok("past_tournaments")["tournaments"]) == 1
