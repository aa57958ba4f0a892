"""`delete_player` with `games`."""

from patternhall.server.accounts.forsaken_games import RETRY_SECONDS
from patternhall.server.store.pruning import BATCH
from tests.server.play import KING


def stored(stage, table="rooms", column="code"):
    return {value for (value,) in stage.database.execute(f"SELECT {column} FROM {table}")}


def duel(first, second):
    room = first.create(KING, "duel")
    second.ok("join", room=room)
    return room


def test_a_game_goes_with_the_last_of_its_players_and_only_if_they_ask(stage):
    ada, bo, cy = (stage.player() for _ in range(3))
    unasked = cy.create(KING, "high-score")
    cy.ok("delete_player")
    ada.create(KING, "high-score")
    ada.create(KING, "duel", seats=["me", "ai:easy"])
    ada.create(KING, "duel")
    shared = duel(ada, bo)
    ada.ok("delete_player", games=True)
    assert stored(stage) == {unasked, shared}
    bo.ok("replay", room=shared)
    bo.ok("delete_player", games=True)
    assert stored(stage) == stored(stage, "members", "room") == {unasked}
    assert len(stored(stage, "log_rows", "room_number")) == 1


def test_a_long_history_goes_in_batches_and_a_watched_game_waits(stage):
    player, spectator = stage.player(), stage.player()
    watched = player.create(KING, "high-score")
    spectator.ok("watch", room=watched)
    for _ in range(BATCH + 5):
        player.ok("resign", room=player.create(mode="practice"))
    player.ok("delete_player", games=True)
    assert len(stored(stage)) > 5
    stage.clock.advance(3 * RETRY_SECONDS)
    assert stored(stage) == {watched}
    spectator.close()
    stage.clock.advance(2 * RETRY_SECONDS)
    assert stored(stage) == set()


def test_a_tournament_keeps_its_games(stage):
    organiser, *entrants = (stage.player() for _ in range(3))
    code = organiser.ok("create_tournament", title="Cup", game=KING, format="swiss")["tournament"]
    for entrant in entrants:
        entrant.ok("enter", tournament=code)
    organiser.ok("start_tournament", tournament=code)
    stage.clock.advance(10)
    games = stored(stage)
    for entrant in entrants:
        entrant.ok("delete_player", games=True)
    stage.clock.advance(2 * RETRY_SECONDS)
    assert stored(stage) == games != set()
