"""What a ranking costs follows what is shown, however many players there are."""

from random import Random

from patternhall.server.base.clock import utc_day
from patternhall.server.history.rankings import TALLY_SECONDS
from tests.server.limits.heavy_users import steps_taken
from tests.server.play import KING


def add_players(stage, ids, rng):
    day, times = utc_day(stage.clock.wall_ms()), [rng.randrange(20_000, 300_000) for _ in ids]
    run = stage.database.executemany
    run(
        "INSERT OR IGNORE INTO players (id, name, bot, seen_ms) VALUES (?, 'Someone', 0, 0)",
        zip(ids),
    )
    run(
        "INSERT INTO dailies (player, day, room, bot, ended, listed, time_ms) "
        f"VALUES (?, '{day}', 'ROOM', 0, 1, 1, ?)",
        zip(ids, times, strict=True),
    )
    run(
        "INSERT INTO ratings (player, game, bot, listed, mu, sigma, rating, games) "
        f"VALUES (?, '{KING}', 0, 1, 25, 8, ? / 200, 9)",
        zip(ids, times, strict=True),
    )
    return times


def test_ten_times_the_players_cost_no_more_and_ranks_are_right(stage):
    rng, player = Random(5), stage.player()
    times, costs = add_players(stage, [player.id], rng), []
    for crowd in (2000, 20_000):
        times += add_players(stage, [f"p{number}" for number in range(len(times), crowd)], rng)
        stage.clock.advance(TALLY_SECONDS)
        page = player.ok("daily")
        assert player.ok("leaderboard", game=KING)["total"] == crowd
        rank = 1 + sum(time_ms < times[0] for time_ms in times)
        assert (page["total"], page["attempt"]["rank"]) == (crowd, rank)
        assert rank > 500
        costs.append(
            [
                steps_taken(stage, lambda: player.ok("daily")),
                steps_taken(stage, lambda: player.ok("leaderboard", game=KING)),
                steps_taken(stage, lambda: player.ok("profile")),
            ]
        )
    for few, many in zip(*costs, strict=True):
        assert many <= 1.2 * few + 1


def test_pages_join_up_with_shared_ranks_and_your_own_row_is_on_each(stage):
    player = stage.player()
    add_players(stage, [player.id, *(f"p{number}" for number in range(749))], Random(1))
    stage.database.execute("UPDATE dailies SET time_ms = time_ms / 9000 * 9000")
    stage.database.execute("UPDATE ratings SET rating = rating / 40, provisional = rating % 2")
    stage.database.execute("UPDATE ratings SET provisional = 1 WHERE player = ?", (player.id,))
    starts = range(0, 900, 100)
    pages = [player.ok("leaderboard", game=KING, start=start, limit=100) for start in starts]
    rows = [row for page in pages for row in page["standings"]]
    scores = [(row.get("provisional", False), -row["rating"]) for row in rows]
    assert scores == sorted(scores) and len({row["player"]["id"] for row in rows}) == 750
    assert [row["rank"] for row in rows] == [scores.index(score) + 1 for score in scores]
    (own,) = (row for row in rows if row["player"]["id"] == player.id)
    assert own["rank"] > 500
    assert [(page["own"], page["total"]) for page in pages] == [(own, 750)] * 9
    assert player.ok("leaderboard", game=KING, bots=True)["own"] is None

    rows = [row for at in starts for row in player.ok("daily", start=at, limit=100)["ranking"]]
    times = sorted(row["time_ms"] for row in rows)
    assert [row["rank"] for row in rows] == [times.index(time_ms) + 1 for time_ms in times]
