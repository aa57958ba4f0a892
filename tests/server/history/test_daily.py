from tests.server.play import come_back, run_board

DAY = 86_400


def board(player):
    room = player.create(mode="daily")
    return player.prompted(room)["view"]["board"]


def play(stage, player, seconds_a_move=2):
    room = player.create(mode="daily")
    return run_board(stage, player, room, seconds_a_move)["result"]["scores"][0]


def test_h20_one_board_a_day_across_restarts_that_no_other_server_shares(stage, make_stage):
    today = board(stage.player())
    stage.restart()
    assert board(stage.player()) == today
    assert board(make_stage(seed=1).player()) != today
    stage.clock.advance(DAY / 2)
    assert board(stage.player()) != today


def test_h20_only_the_first_attempt_is_ranked_giving_up_included(stage):
    steady, quitter = stage.player(), stage.player()
    time_ms = play(stage, steady, 3)
    play(stage, steady, 2)
    quitter.act(quitter.create(mode="daily"), "give_up")
    play(stage, quitter)
    page = quitter.ok("daily")
    assert [(row["player"]["id"], row["time_ms"]) for row in page["ranking"]] == [
        (steady.id, time_ms)
    ]
    assert (page["attempt"]["over"], page["attempt"]["time_ms"]) == (True, None)
    assert steady.ok("daily")["attempt"]["rank"] == 1


def test_h20_an_attempt_belongs_to_the_day_it_began(stage):
    player = stage.player()
    day = player.ok("daily")["day"]
    stage.clock.advance(DAY / 2 - 10)
    play(stage, player)
    assert player.ok("daily")["total"] == 0
    assert player.ok("daily", day=day)["total"] == 1
    assert player.error("daily", day="soon") == "malformed"


def test_h20_nobody_else_sees_a_daily_until_its_day_is_over(stage):
    player, other = stage.player(), stage.player()
    room = player.create(mode="daily")
    assert other.error("watch", room=room) == "forbidden"
    player.act(room, "give_up")
    for request in ("watch", "join", "replay"):
        assert other.error(request, room=room) == "forbidden"
    player.ok("replay", room=room)
    stage.clock.advance(DAY / 2)
    other.ok("watch", room=room)
    other.ok("replay", room=room)


def test_bots_and_impossible_times_stay_off_the_peoples_list(stage):
    script, bot = stage.player(), stage.player(bot=True)
    play(stage, script, 0)
    play(stage, bot, 0)
    assert script.ok("daily")["ranking"] == []
    assert script.ok("daily")["attempt"]["rank"] is None
    assert [row["player"]["id"] for row in bot.ok("daily", bots=True)["ranking"]] == [bot.id]


def test_a_streak_counts_days_in_a_row_and_waits_for_today(stage):
    player, streaks = stage.player(), []
    for plays in (True, True, False, False, True):
        player = come_back(stage, player)
        if plays:
            play(stage, player)
        streaks.append(player.ok("profile")["streak"])
        stage.clock.advance(DAY)
    assert streaks == [1, 2, 2, 0, 1]


def test_h20_asking_for_the_daily_returns_to_the_unfinished_first_attempt(stage):
    player = stage.player()
    player.act(yesterdays := player.create(mode="daily"), "give_up")
    stage.clock.advance(DAY)
    laptop, phone = come_back(stage, player), come_back(stage, player)
    asked = [each.send("create", game="hidden-patterns", mode="daily") for each in (laptop, phone)]
    first = laptop.reply(asked[0])["room"]
    assert phone.reply(asked[1])["room"] == first == phone.create(mode="daily", key="another")
    assert phone.error("rematch", room=yesterdays) == "illegal"
    run_board(stage, laptop, first, 2)
    assert laptop.ok("daily")["attempt"]["rank"] == 1
    assert laptop.create(mode="daily") != first


def test_an_old_day_keeps_its_streak_and_the_history_marks_later_attempts(stage):
    player, days = stage.player(), []
    for _ in range(3):
        player = come_back(stage, player)
        play(stage, player)
        days.append(player.ok("daily")["day"])
        stage.clock.advance(DAY)
    player = come_back(stage, player)
    assert [player.ok("daily", day=day)["attempt"]["streak"] for day in days] == [1, 2, 3]
    for mode in ("daily", "daily", "practice"):
        player.act(player.create(mode=mode), "give_up")
        stage.clock.advance(1)
    marks = [game.get("unranked") for game in player.ok("history", limit=4)["games"]]
    assert marks == [None, True, None, None]
