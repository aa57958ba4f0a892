from tests.server.play import KING, come_back, king_move

DAY = 86_400


def days_later(stage, days):
    for start in range(0, days, 7):
        stage.restart(down_for=min(7, days - start) * DAY)
    stage.clock.advance(120)


def test_r3_a_saved_game_is_kept_for_ninety_days_after_its_last_move(stage):
    player = stage.player()
    idle, touched = player.create(KING, "high-score"), player.create(KING, "high-score")
    days_later(stage, 89)
    king_move(come_back(stage, player, touched), touched)
    days_later(stage, 2)
    player = come_back(stage, player)
    assert player.welcome["rooms"] == [touched]
    assert player.error("join", room=idle) == "no_room"
    assert stage.metric("pruned_total", kind="saved_game") == 1


def test_records_go_after_a_year_and_then_their_unseen_players(make_stage):
    stage = make_stage(unlimited=True)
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
