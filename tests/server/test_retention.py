from patternhall.server.store.pruning import BATCH
from tests.server.play import KING, come_back, king_move

DAY = 86_400


def days_later(stage, days):
    for start in range(0, days, 7):
        stage.restart(down_for=min(7, days - start) * DAY)
    stage.clock.advance(120)


def stored(stage, column, table):
    return {value for (value,) in stage.database.execute(f"SELECT {column} FROM {table}")}


def test_by_default_age_deletes_only_what_nobody_would_miss(stage):
    person, bot, idle, careful = (stage.player(bot=number == 1) for number in range(4))
    careful.ok("recovery_code")
    kept, of_the_bot = set(), set()
    for player, rooms in ((person, kept), (bot, of_the_bot)):
        player.ok("resign", room=(room := player.create(mode="practice")))
        rooms |= {room, player.create(KING, "high-score")}
    idle.ok("resign", room=idle.create())
    idle.create(KING, "duel")
    idle.close()
    stage.clock.advance(3600)
    days_later(stage, 29)
    assert len(stored(stage, "code", "rooms")) == 6
    days_later(stage, 35)
    assert stored(stage, "code", "rooms") == kept | of_the_bot
    assert stored(stage, "id", "players") == {person.id, bot.id, careful.id}
    days_later(stage, 400)
    assert stored(stage, "code", "rooms") == kept
    assert stored(stage, "id", "players") == {person.id, careful.id}


def test_a_report_outlives_its_senders_thirty_days(stage):
    reporter, troll = stage.player(), stage.player()
    troll.create(KING, "high-score")
    reporter.ok("report", player=troll.id, reason="name")
    days_later(stage, 35)
    assert stored(stage, "player", "reported") == {troll.id}


def test_ratings_and_daily_results_outlive_the_records(make_stage):
    stage = make_stage(record_days=2, guest_days=1)
    rated, daily = stage.player(), stage.player()
    stage.database.execute(
        "INSERT INTO ratings (player, game, bot, listed, rating, games, mu, sigma) "
        f"VALUES (?, '{KING}', 0, 1, 1500, 9, 25, 1)",
        (rated.id,),
    )
    daily.ok("resign", room=daily.create(mode="daily"))
    stage.restart()
    stage.clock.advance(4 * DAY)
    assert stored(stage, "code", "rooms") == set()
    assert stored(stage, "id", "players") == {rated.id, daily.id}


def test_r3_saved_game_days_count_from_the_last_move_or_opening(make_stage):
    stage = make_stage(saved_game_days=90)
    player = stage.player()
    idle, touched, opened = (player.create(KING, "high-score") for _ in range(3))
    days_later(stage, 89)
    king_move(come_back(stage, player, touched), touched)
    come_back(stage, player, opened)
    stage.clock.advance(2)
    days_later(stage, 2)
    player = come_back(stage, player)
    assert set(player.welcome["rooms"]) == {touched, opened}
    assert player.error("join", room=idle) == "no_room"
    assert stage.metric("pruned_total", kind="saved_game") == 1


def test_records_go_after_record_days_and_then_their_unseen_players(make_stage):
    stage = make_stage(unlimited=True, record_days=365)
    player = stage.player()
    for _ in range(60):
        player.ok("resign", room=player.create(mode="practice"))
    days_later(stage, 364)
    assert stage.database.execute("SELECT count(*) FROM rooms").fetchone() == (60,)
    days_later(stage, 2)
    for table in ("rooms", "log_rows", "members", "players", "tokens"):
        assert stage.database.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_a_guest_goes_after_thirty_days_unseen_unless_connected(stage):
    unused, regular = stage.player(), stage.player()
    days_later(stage, 20)
    come_back(stage, regular)
    stage.clock.advance(1)
    days_later(stage, 11)
    assert stage.connect().error("hello", token=unused.token) == "bad_token"
    come_back(stage, regular)
    stage.clock.advance(31 * DAY)
    assert come_back(stage, regular).id == regular.id


def test_a_clock_that_jumps_ahead_deletes_nothing_and_is_logged(stage, caplog):
    guest, player = stage.player(), stage.player()
    room = player.create(mode="practice")
    player.ok("resign", room=room)
    for jump in (400, -400, 400):
        stage.clock.wall_offset_ms += jump * DAY * 1000
        stage.restart()
        stage.player()
        stage.clock.advance(2 * 3600)
    assert caplog.messages.count("the clock has jumped") == 3
    count = "SELECT count(*) FROM players WHERE id = ?"
    days_later(stage, 29)
    assert stage.database.execute(count, (guest.id,)).fetchone() == (1,)
    come_back(stage, player).ok("replay", room=room)
    days_later(stage, 2)
    assert stage.database.execute(count, (guest.id,)).fetchone() == (0,)


def test_a_round_costs_by_what_it_deletes_and_not_by_who_is_kept(make_stage):
    def steps_of_a_round(kept):
        stage, steps = make_stage(), []
        for number in range(kept):
            stage.database.execute(
                "INSERT INTO players (id, name, bot, seen_ms) VALUES (?, '', 0, 1)", (number,)
            )
            stage.database.execute("INSERT INTO members (room, player) VALUES ('R', ?)", (number,))
        stage.clock.advance(120)
        stage.database.set_progress_handler(lambda: steps.append(1), 10)
        stage.clock.advance(3600)
        return len(steps)

    assert 0 < steps_of_a_round(5000) < 1.5 * steps_of_a_round(50)


def test_a_guest_stays_while_a_challenge_waits_for_them(make_stage):
    stage = make_stage(guest_days=1)
    ada, bo = stage.player(), stage.player()
    room = ada.ok("challenge", player=bo.id, game=KING, slow=True)["room"]
    bo.close()
    stage.clock.advance(2 * DAY)
    assert come_back(stage, bo, room).until(room)["status"] == "playing"


def test_a_crowd_is_marked_as_seen_in_commits_that_moves_need_not_wait_for(make_stage):
    stage, written = make_stage(unlimited=True), []
    crowd = [stage.player() for _ in range(4 * BATCH)]
    stage.clock.advance(120)
    began_ms, write = stage.clock.wall_ms(), stage.store.write

    def counted(group):
        before = stage.database.total_changes
        outcomes = write(group)
        written.append(stage.database.total_changes - before)
        return outcomes

    stage.store.write = counted
    stage.clock.advance(DAY)
    assert len(stored(stage, "id", f"players WHERE seen_ms > {began_ms}")) == len(crowd)
    assert len(stored(stage, "hash", f"tokens WHERE used_ms > {began_ms}")) == len(crowd)
    assert max(written) < len(crowd)
