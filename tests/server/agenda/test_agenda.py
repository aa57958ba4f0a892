from random import Random

import msgpack
import pytest

from patternhall.protocol.errors import unavailable
from patternhall.server.agenda import followers
from patternhall.server.rooms import recovery
from tests.server.agenda.following import follow, shown, versions
from tests.server.play import KING, come_back, hidden, king_move, on_turn, run_board, seated_pair

ARROWS = "hidden-patterns"


def turns(stage, *players):
    return [shown(stage.clock, player)["games"][0]["your_turn"] for player in players]


@pytest.mark.parametrize("options", [{}, {"turn_seconds": 60}])
def test_the_turn_follows_the_moves_on_a_device_that_is_not_in_the_room(stage, options):
    room, *pair = seated_pair(stage, KING, "duel", options=options)
    pair = on_turn(room, *pair)
    phones = [follow(stage.player(token=player.token)) for player in pair]
    for _ in range(4):
        mover = on_turn(room, *pair)[0]
        assert turns(stage, *phones) == [player is mover for player in pair]
        king_move(mover, room)
    stage.clock.advance(9)
    (game,) = shown(stage.clock, phones[0])["games"]
    assert (game["room"], game["status"]) == (room, "playing")
    assert game["timed"] == game["busy"] == bool(options)
    assert game["waited_ms"] == pytest.approx(10_000, abs=100)
    assert game["clock_ms"] == (pytest.approx(50_000, abs=100) if options else None)
    pair[0].ok("resign", room=room)
    assert [shown(stage.clock, phone)["games"] for phone in phones] == [[], []]


def test_saved_games_are_listed_without_reading_their_logs(stage, monkeypatch):
    room, *pair = seated_pair(stage, KING, "duel")
    king_move(on_turn(room, *pair)[0], room)
    mover, waiter = on_turn(room, *pair)
    solo = waiter.create(KING, "high-score")
    stage.restart(down_for=3600)
    monkeypatch.setattr(recovery, "load", None)
    games = come_back(stage, waiter).ok("agenda")["games"]
    assert [(game["room"], game["your_turn"]) for game in games] == [(solo, True), (room, False)]
    assert come_back(stage, mover).ok("agenda")["games"][0]["your_turn"]
    assert len(stage.app.rooms) == 0


def test_a_game_that_a_release_saved_has_its_turn_and_a_damaged_one_hides_no_other(stage):
    room, *pair = seated_pair(stage, KING, "duel")
    king_move(on_turn(room, *pair)[0], room)
    mover, _ = on_turn(room, *pair)
    for number, body in stage.database.execute("SELECT rowid, body FROM log_rows").fetchall():
        fields = {name: value for name, value in msgpack.unpackb(body).items() if name != "turn"}
        query = "UPDATE log_rows SET body = ? WHERE rowid = ?"
        stage.database.execute(query, (msgpack.packb(fields), number))
    damaged = mover.create(KING, "high-score")
    stage.database.execute("UPDATE log_rows SET body = x'c1' WHERE room_number = 2")
    games = mover.ok("agenda")["games"]
    assert [(game["room"], game["your_turn"]) for game in games] == [(damaged, False), (room, True)]


def test_a_racer_learns_nothing_of_a_rivals_answers_but_knows_when_their_own_run_is_done(stage):
    room, ada, bo = seated_pair(stage, ARROWS, "race")
    ada.prompted(room)
    before = shown(stage.clock, follow(bo))["games"][0]
    pushes, began_ms = len(versions(bo)), stage.clock.wall_ms() - before["waited_ms"]
    ada.act(room, "answer", square=hidden(ada.updates[room]["view"])[0])
    after = shown(stage.clock, bo)["games"][0]
    assert (len(versions(bo)), after["clock_ms"]) == (pushes, None)
    assert stage.clock.wall_ms() - after["waited_ms"] == began_ms
    run_board(stage, follow(ada), room)
    (game,) = shown(stage.clock, ada)["games"]
    assert (game["done"], game["busy"], game["your_turn"]) == (True, False, False)


def test_offers_a_search_and_new_names_reach_both_sides(stage):
    ada, bo = follow(stage.player(name="Ada")), follow(stage.player(name="Bo"))
    room = ada.ok("challenge", player=bo.id, game=KING)["room"]
    bo.ok("queue", game=ARROWS)
    ada.ok("rename", name="Augusta")
    theirs, ours = shown(stage.clock, bo), shown(stage.clock, ada)
    for agenda, expected in ((theirs, (False, "Augusta")), (ours, (True, "Bo"))):
        (offer,) = agenda["offers"]
        assert (offer["room"], offer["kind"], offer["slow"]) == (room, "challenge", False)
        assert (offer["sent"], offer["player"]["name"]) == expected
        assert offer["expires_ms"] == pytest.approx(118_500, abs=1000)
    assert (theirs["search"]["game"], theirs["games"], ours["search"]) == (ARROWS, [], None)
    assert stage.player(token=bo.token).until_heard("challenged")["player"]["name"] == "Augusta"
    bo.ok("join", room=room)
    stage.clock.advance(1)
    theirs = shown(stage.clock, bo)
    assert (theirs["offers"], theirs["search"], len(theirs["games"])) == ([], None, 1)
    bo.ok("resign", room=room)
    again = bo.ok("rematch", room=room)["room"]
    assert [(it["room"], it["kind"]) for it in shown(stage.clock, ada)["offers"]] == [
        (again, "rematch")
    ]


def test_a_tournament_shows_its_start_and_then_your_game(stage):
    host, ada, bo = stage.player(), follow(stage.player()), stage.player()
    starts_at = "2030-03-17T12:10:00Z"
    fields = {"title": "Cup", "game": KING, "format": "swiss", "starts_at": starts_at}
    code = host.ok("create_tournament", **fields)["tournament"]
    for player in (ada, bo):
        player.ok("enter", tournament=code)
    (entry,) = shown(stage.clock, ada)["tournaments"]
    assert (entry["title"], entry["status"], entry["room"]) == ("Cup", "waiting", None)
    assert entry["starts_ms"] == pytest.approx(599_000, abs=500)
    assert host.ok("agenda")["tournaments"] == []
    host.ok("pause_tournament", tournament=code)
    assert shown(stage.clock, ada)["tournaments"][0]["starts_ms"] is None
    host.ok("pause_tournament", tournament=code, paused=False)
    stage.clock.advance(600)
    agenda = shown(stage.clock, ada)
    (entry,), (game,) = agenda["tournaments"], agenda["games"]
    assert (entry["status"], entry["room"], game["tournament"]) == ("playing", game["room"], code)


@pytest.mark.parametrize("seed", range(4))
def test_no_change_is_lost_between_a_slow_read_and_following(make_stage, seed):
    stage, rng = make_stage(store_delay=0.3, unlimited=True), Random(seed)
    room, *pair = seated_pair(stage, KING, "duel")
    for _ in range(8):
        mover = on_turn(room, *pair)[0]
        phone, update = stage.player(token=mover.token), mover.updates[room]
        action = {"type": "draw_goal"}
        if update["view"]["phase"] != "draft":
            action = {"type": "place", "slot": 0, "cell": update["view"]["board"].index(0)}
        mover.send("act", room=room, prompt=update["prompt"]["number"], action=action)
        stage.clock.advance(rng.uniform(0, 0.6))
        follow(phone)
        stage.clock.advance(1)
        shown(stage.clock, phone)
        phone.close()


def test_a_crowd_shares_its_reads_and_leaves_nothing_behind(make_stage, monkeypatch):
    stage = make_stage(unlimited=True)
    crowd = [player for _ in range(50) for player in seated_pair(stage, KING, "duel")[1:]]
    stage.clock.advance(1)
    reads, read = [], stage.store.read
    monkeypatch.setattr(stage.store, "read", lambda work: reads.append(work) or read(work))
    for player in crowd:
        player.send("agenda", follow=True)
    stage.clock.advance(5)
    assert len(reads) == 2, "one for the first through the turnstile, and one for all the others"
    assert all(len(versions(player)) == 1 for player in crowd)
    for player in crowd:
        player.close()
    kept = stage.app.agenda.followers
    assert (len(kept.pusher), kept._subjects, kept._shown_to) == (0, {}, {})


def test_moves_that_the_room_has_shown_do_not_hold_up_a_challenge(make_stage, monkeypatch):
    monkeypatch.setattr(followers, "SEEN_MOVES_PER_SECOND", 10)
    stage = make_stage(unlimited=True, store_delay=0)
    games = [seated_pair(stage, KING, "duel") for _ in range(20)]
    crowd = [follow(player) for _, *pair in games for player in pair]
    stage.clock.advance(1)
    for room, *pair in games:
        king_move(on_turn(room, *pair)[0], room)
    stage.clock.advance(0.3)
    stage.player().ok("challenge", player=crowd[-1].id, game=KING)
    stage.clock.advance(0.1)
    assert versions(crowd[-1])[-1]["offers"]
    assert sum(len(versions(player)) > 1 for player in crowd) < 6
    stage.clock.advance(4)
    assert all(len(versions(player)) > 1 for player in crowd)


def test_a_commit_that_only_seemed_to_fail_reaches_the_agenda(stage, monkeypatch):
    room, ada, bo = seated_pair(stage, KING, "duel")
    phone, write = follow(stage.player(token=bo.token)), stage.store.write
    with monkeypatch.context() as patch:
        patch.setattr(stage.store, "write", lambda group: [unavailable() for _ in write(group)])
        assert ada.error("resign", room=room) == "unavailable"
    stage.clock.advance(2)
    assert shown(stage.clock, phone)["games"] == []


@pytest.mark.parametrize("outage", ["restart", "standstill"])
def test_r4_a_paused_game_shows_no_clock_until_it_goes_on(stage, outage):
    room, *pair = seated_pair(stage, KING, "duel", options={"turn_seconds": 60})
    mover, _ = on_turn(room, *pair)
    phone = follow(come_back(stage, mover))
    if outage == "restart":
        stage.restart(down_for=20)
        phone = follow(come_back(stage, mover))
    else:
        mover.close()
        stage.clock.stand_still(20)
    (game,) = shown(stage.clock, phone)["games"]
    assert (game["timed"], game["your_turn"], game["clock_ms"]) == (True, True, None)
    stage.clock.advance(15)
    assert shown(stage.clock, phone)["games"][0]["clock_ms"] == pytest.approx(58_000, abs=500)


def test_an_unreadable_room_leaves_agendas_and_quotas_until_another_version_runs(
    make_stage, monkeypatch
):
    stage = make_stage(rooms_per_player=1)
    ada, bo = follow(stage.player()), follow(stage.player())
    room = ada.ok("challenge", player=bo.id, game=KING, slow=True)["room"]
    ada.ok("leave", room=room)
    (body,) = stage.database.execute("SELECT body FROM log_rows").fetchone()
    stage.database.execute("UPDATE log_rows SET body = x'c1'")
    assert bo.error("join", room=room) == "no_room"
    assert shown(stage.clock, ada)["games"] == shown(stage.clock, bo)["offers"] == []
    assert stage.connect().ok("hello", token=ada.token)["rooms"] == []
    assert ada.ok("challenge", player=bo.id, game=KING, slow=True)["room"] != room

    stage.database.execute("UPDATE log_rows SET body = ? WHERE body = x'c1'", (body,))
    monkeypatch.setattr("patternhall.server.store.rooms.VERSION", "the next")
    assert room in [offer["room"] for offer in bo.ok("agenda")["offers"]]


def test_what_retention_deletes_leaves_an_open_agenda(make_stage):
    stage = make_stage(saved_game_days=1)
    ada, bo = follow(stage.player()), follow(stage.player())
    ada.ok("leave", room=ada.ok("challenge", player=bo.id, game=KING, slow=True)["room"])
    assert len(shown(stage.clock, bo)["offers"]) == 1
    stage.clock.advance(86_400 + 3700)
    assert shown(stage.clock, ada)["games"] == shown(stage.clock, bo)["offers"] == []
