from patternhall.server.store import ratings
from tests.server.play import KING, quick_pair, result, seated_pair, win_rated


def codes(page):
    return [listing["room"] for listing in page["rooms"]]


def pushes(client):
    return [message for message in client.heard if message["type"] == "lobby"]


def test_the_lobby_lists_public_rooms_waiting_first_and_filters_them(stage):
    player = stage.player()
    waiting = player.create(KING, "duel", public=True)
    playing, *_ = seated_pair(stage, public=True)
    player.create()
    player.create(mode="daily", public=True)
    page = player.ok("lobby")
    assert codes(page) == [waiting, playing]
    assert page["rooms"][0]["options"]["turn_seconds"] == 60
    assert codes(player.ok("lobby", game=KING)) == [waiting]
    assert codes(player.ok("lobby", mode="show", status="playing")) == [playing]
    assert player.error("lobby", game="chess") == "malformed"


def test_pages_and_a_busy_lobby_costs_each_viewer_few_pushes(make_stage):
    stage = make_stage(store_delay=0.001, unlimited=True)
    viewer, host = stage.player(), stage.player()
    viewer.ok("lobby")
    rooms = [host.create(public=True) for _ in range(120)]
    stage.clock.advance(1)
    assert len(pushes(viewer)) == 1
    assert (codes(pushes(viewer)[0]), pushes(viewer)[0]["total"]) == (rooms[:-51:-1], 120)
    assert codes(viewer.ok("lobby", page=2)) == rooms[19::-1]


def test_only_a_change_to_ones_own_page_is_pushed_until_leave_lobby(stage):
    viewer, host = stage.player(), stage.player()
    viewer.ok("lobby", game=KING)
    host.create(public=True)
    stage.clock.advance(1)
    assert pushes(viewer) == []
    viewer.ok("leave_lobby")
    host.create(KING, "duel", public=True)
    stage.clock.advance(1)
    assert pushes(viewer) == []


def test_a_quick_match_is_rated_and_has_a_clock(stage):
    room, first, second = quick_pair(stage)
    update = second.updates[room]
    assert (update["mode"], update["rated"], update["status"]) == ("duel", True, "playing")
    assert update["options"]["turn_seconds"] == 60
    assert {who["id"] for who in update["seats"]} == {first.id, second.id}
    assert len(stage.app.matchmaker) == 0
    for player in (first, second):
        (update,) = (message for message in player.heard if message["type"] == "update")
        assert all(who["connected"] for who in update["seats"])


def test_nobody_is_matched_with_themselves_or_after_leaving_the_queue(stage):
    player, quitter, dropper = stage.player(), stage.player(), stage.player()
    quitter.ok("queue", game=KING)
    quitter.ok("unqueue")
    dropper.ok("queue", game=KING)
    dropper.close()
    player.ok("queue", game=KING)
    stage.player(token=player.token).ok("queue", game=KING)
    stage.player().ok("queue", game="hidden-patterns")
    stage.clock.advance(600)
    assert len(stage.app.rooms) == 0


def test_people_and_bots_meet_only_if_both_ask_and_then_unrated(stage):
    person, bot = stage.player(), stage.player(bot=True)
    person.ok("queue", game=KING, mixed=True)
    bot.ok("queue", game=KING)
    stage.clock.advance(600)
    assert person.updates == {}
    bot.ok("queue", game=KING, mixed=True)
    stage.clock.advance(2)
    (update,) = person.updates.values()
    assert "rated" not in update


def test_close_ratings_meet_first_and_the_window_widens_with_the_wait(stage):
    strong, weak = stage.player(), stage.player()
    for _ in range(4):
        ratings.rate(stage.database, KING, [strong.id, weak.id], [0], 0)
    gap = strong.ok("profile")["ratings"][0]["rating"] - weak.ok("profile")["ratings"][0]["rating"]
    assert gap > 400
    for player in (strong, weak):
        player.updates.clear()
        player.ok("queue", game=KING)
    stage.clock.advance(3)
    assert strong.updates == {}
    stage.clock.advance(gap / 50)
    assert list(strong.updates) == list(weak.updates) != []


def test_a_result_is_rated_exactly_once_across_a_crash(stage):
    room, winner, loser = quick_pair(stage)
    win_rated(room, winner, loser)
    assert result(winner, room)["reason"] == "resigned"
    stage.restart()
    winner = stage.player(token=winner.token)
    winner.ok("join", room=room)
    winner.ok("rematch", room=room)
    (rating,) = winner.ok("profile")["ratings"]
    assert rating["games"] == 1
    assert winner.ok("history")["games"][0]["rating_change"] == rating["rating"] - 1000 > 0


def test_people_and_bots_have_their_own_leaderboards(stage):
    boards = {}
    for bot in (False, True):
        room, winner, loser = quick_pair(stage, bot=bot)
        win_rated(room, winner, loser)
        boards[bot] = [(1, winner.id), (2, loser.id)]
    for bots, expected in boards.items():
        standings = winner.ok("leaderboard", game=KING, bots=bots)["standings"]
        assert [(row["rank"], row["player"]["id"]) for row in standings] == expected
    assert winner.ok("leaderboard", game="hidden-patterns")["standings"] == []


def test_a_game_that_both_abandon_changes_no_rating(stage):
    _, first, second = quick_pair(stage)
    first.close()
    second.close()
    stage.clock.advance(61)
    again = stage.player(token=first.token)
    assert again.ok("history")["games"][0]["result"]["reason"] == "aborted"
    assert again.ok("profile")["ratings"] == []


def test_running_games_can_be_listed_beside_a_full_page_of_waiting_ones(make_stage):
    stage = make_stage(unlimited=True)
    running, viewer, _ = seated_pair(stage, public=True)
    waiting = [stage.player(f"192.0.2.{n}").create(public=True) for n in range(2, 53)]
    assert running not in [it["room"] for it in viewer.ok("lobby")["rooms"]]
    page = viewer.ok("lobby", each=2)
    assert [it["room"] for it in page["rooms"]] == [waiting[-1], waiting[-2], running]
    assert page["total"] == 52
    viewer.ok("resign", room=running)
    assert len(viewer.until_heard("lobby")["rooms"]) == 2


def test_a_guests_many_rooms_move_a_neighbour_down_only_three_places(make_stage):
    stage = make_stage(unlimited=True)
    neighbour, greedy = stage.player(), stage.player()
    room = neighbour.create(public=True)
    for _ in range(50):
        greedy.create(public=True)
    assert [it["room"] for it in neighbour.ok("lobby")["rooms"]].index(room) == 3
