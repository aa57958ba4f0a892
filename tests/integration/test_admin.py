"""Every tool of `patternhall admin`, on a running server."""

import json
import socket
import threading

import pytest

from patternhall.server.adapters.net.admin_client import short_path
from tests.integration.raw import Raw
from tests.integration.server import Server, command, play
from tests.server.play import win_rated
from tests.support.wire import PATIENCE_SECONDS

pytestmark = pytest.mark.xdist_group("admin")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its folder's path is too long for a socket's address."""
    with Server(tmp_path_factory.mktemp("admin") / ("long" * 30), "--time-scale 3") as server:
        yield server


def complaint(data, *words):
    status, output, line = command("admin", "--data", data, *words)
    assert (status, output, line.count("\n")) == (1, "", 1)
    return line


def test_status_rooms_and_close(server):
    player = server.guest(name="Ada")
    room = player.create(mode="practice")
    (status,) = server.admin("status")
    assert status["state"] == "ready"
    assert min(status["connections"], status["rooms"], status["playing"]) >= 1
    (row,) = (row for row in server.admin("rooms") if row["room"] == room)
    assert (row["mode"], row["seats"]) == ("practice", f"Ada ({player.id})")
    assert server.admin("close", room.lower()) == [{"closed": room}]
    assert player.until(room, lambda update: update["result"])["result"]["winners"] == []


def test_players_and_rename(server):
    player = server.guest(name="Rude name")
    room = player.create()
    assert [row["id"] for row in server.admin("players", "Rude name")] == [player.id]
    server.admin("rename", player.id, "Zoë")
    player.until(room, lambda update: update["seats"][0]["name"] == "Zoë")
    header, *lines = command("admin", "players", "--data", server.data)[1].splitlines()
    assert header.split() == ["ID", "NAME", "BOT", "ADDRESSES"]
    assert [player.id, "Zoë", "False", "127.0.0.1"] in [line.split() for line in lines]


def test_banning_a_player_ends_their_games_until_it_is_lifted(server):
    cheat, rival = server.guest(), server.guest()
    room = cheat.create()
    rival.ok("join", room=room)
    server.admin("ban", cheat.id, "cheating")
    assert cheat.close_code() == 4003
    assert rival.until(room, lambda update: update["result"])["result"]["winners"] == [1]
    assert "cheating" in server.connect().ask("hello", token=cheat.token)["message"]
    assert (cheat.id, "cheating") in [
        (ban["subject"], ban["reason"]) for ban in server.admin("bans")
    ]
    server.admin("unban", cheat.id)
    assert server.guest(token=cheat.token).id == cheat.id


def test_banning_an_address(server):
    with Raw(server.port, source="127.0.0.7") as client:
        client.hello()
        server.admin("ban", "127.0.0.6/31", "--for", "1h")
        assert client.close_code() == 4003
    with Raw(server.port, source="127.0.0.7") as client:
        assert client.error("hello") == "forbidden"
        server.guest()
        server.admin("unban", "127.0.0.6/31")
        client.hello()


def test_unlist_from_a_daily_and_from_a_leaderboard(server):
    bot, rival = server.guest(bot=True), server.guest(bot=True)
    play(bot, bot.create(mode="daily"))
    for client in (bot, rival):
        client.ok("queue", game="pattern-king")
    while not rival.updates:
        rival.receive()
    room = min(rival.updates)
    bot.until(room)
    win_rated(room, rival, bot)
    boards = {
        rival.ok("daily")["day"]: {"type": "daily"},
        "pattern-king": {"type": "leaderboard", "game": "pattern-king"},
    }
    for board, question in boards.items():
        assert bot.id in str(rival.ok(**question, bots=True))
        server.admin("unlist", bot.id, board)
        assert bot.id not in str(rival.ok(**question, bots=True))
        server.admin("unlist", bot.id, board, "--undo")
        assert bot.id in str(rival.ok(**question, bots=True))


def test_announce(server):
    player = server.guest()
    server.admin("announce", "Back in five minutes")
    assert player.receive() == {"type": "announcement", "text": "Back in five minutes"}


def test_drain_refuses_new_games_and_lets_running_ones_go_on(server):
    player = server.guest()
    room = player.create(mode="practice")
    assert server.admin("drain")[0]["state"] == "draining"
    try:
        assert server.get("/readyz")[::2] == (503, b"draining\n")
        assert player.error("create", game="hidden-patterns", mode="show") == "unavailable"
        assert play(player, room)["result"]["winners"] == [0]
    finally:
        server.admin("drain", "--undo")
    assert server.get("/readyz")[0] == 200
    player.create()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["close", "NOSUCHROOM"], "room"),
        (["rename", "nobody", "Ada"], "no player has this id"),
        (["ban", "300.1.1.1"], "no player has this id"),
        (["ban", "\udcff"], "UTF-8"),
        (["unban", "192.0.2.1"], "no such ban"),
        (["announce", "x" * 501], "500"),
        (["announce", "x" * 50_000], "too long"),
    ],
)
def test_a_mistake_gets_one_line(server, words, cause):
    assert cause in complaint(server.data, *words)


def test_the_socket_answers_one_command_and_survives_nonsense(server):
    for sent in (b"\xff\n", b"[" * 5000 + b"\n", b'{"type": "reboot"}\n', b"\n\n"):
        with socket.socket(socket.AF_UNIX) as channel, short_path(server.data) as path:
            channel.settimeout(PATIENCE_SECONDS)
            channel.connect(path)
            channel.sendall(sent)
            with channel.makefile("rb") as answer:
                assert json.loads(answer.read())["error"]
    server.check_log()


def test_without_a_server_the_tools_say_so(serve, tmp_path):
    assert "no server is running" in complaint(tmp_path, "status")
    assert "no database" in complaint(tmp_path, "backup", tmp_path / "copy")
    crashed = serve()
    crashed.kill()
    assert "no server is running" in complaint(crashed.data, "status")
    assert crashed.admin("backup", tmp_path / "copy")[0]["bytes"]
    assert crashed.start().admin("status")


def test_a_backup_made_during_play_restores_all_that_came_before_it(serve, tmp_path):
    live = serve("--time-scale 3 --unlimited")
    player = live.guest()
    finished, running = player.create(mode="practice"), player.create(mode="practice")
    play(player, finished)
    daily = player.prompted(player.create(mode="daily"))["view"]["board"]
    before = player.act(running, "answer", square="H10")["prompt"]["number"]
    backup = threading.Thread(target=live.admin, args=("backup", tmp_path / "backup"))
    backup.start()
    while backup.is_alive():
        player.act(running, "answer", square="H10")

    assert "exists" in complaint(live.data, "backup", tmp_path / "backup")
    assert "another server" in complaint(live.data, "restore", tmp_path / "backup")
    Server(tmp_path / "restored").admin("restore", tmp_path / "backup")
    assert "already" in complaint(tmp_path / "restored/data", "restore", tmp_path / "backup")
    restored = serve("--time-scale 3", "restored")
    returned = restored.guest(token=player.token)
    returned.ok("join", room=running)
    assert returned.act(running, "answer", square="H10")["prompt"]["number"] > before
    assert restored.get(f"/records/{finished}")[2] == live.get(f"/records/{finished}")[2]
    other = restored.guest()
    assert other.prompted(other.create(mode="daily"))["view"]["board"] == daily


@pytest.mark.parametrize("content", [None, b"", b"not a backup" * 100])
def test_only_a_real_backup_is_restored(tmp_path, content):
    if content is not None:
        (tmp_path / "backup").write_bytes(content)
    told = complaint(tmp_path / "data", "restore", tmp_path / "backup")
    assert ("backup: No such file" if content is None else "backup is damaged") in told
    assert not list((tmp_path / "data").glob("patternhall*"))
