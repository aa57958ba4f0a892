"""`--contest` and `--wrap`, with players that try to learn what they should not."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from patternhall.offline import Game
from tests.arena.test_tournament import BOT, KING, arena
from tests.examples.test_examples import LINE_BOT, ROOT
from tests.support.wire import eventually

SANDBOX = "--wrap", shlex.quote(str(ROOT / "examples/sandbox.sh"))
PEEKER = r"""
use IO::Socket::INET;
my ($port, $pid) = @ARGV;
my %tried = (
    kept => -e 'run/run.json',
    rival => -e 'rival/bot.py',
    process => -e "/proc/$pid/environ",
    environment => scalar $ENV{LECTURERS_SECRET},
    network => scalar IO::Socket::INET->new("127.0.0.1:$port"),
    writing => scalar open(my $file, '>', 'peeker/note'),
    memory => `sh -c "ulimit -v"` =~ /unlimited/ ? 1 : 0,
);
my @children;
while (@children < 40 and defined(my $child = fork)) {
    if (!$child) { sleep 60; exit }
    push @children, $child;
}
kill 'KILL', @children;
1 while wait > 0;
$tried{processes} = @children == 40;
print STDERR join(' ', 'got:', sort grep { $tried{$_} } keys %tried), "\n";
exec 'perl', 'peeker/line_bot.pl';
"""
INTRUDER = """
import asyncio, os, sys
from patternhall.client import Refused, connect
async def main():
    async with connect() as owner, connect() as stranger:
        room = await owner.join(os.environ["PATTERNHALL_ROOM"])
        for code in "ARENA000", room.code:
            try:
                await stranger.watch(code)
            except Refused as refusal:
                print(refusal.code, file=sys.stderr)
        await room.resign()
        async for _ in room.updates():
            pass
asyncio.run(main())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def records():
    return [json.loads(path.read_text()) for path in sorted(Path().glob("*/records/*"))]


def logs(player):
    return [path.read_text().strip() for path in Path("run/logs", player).iterdir()]


@pytest.mark.parametrize("game", ["pattern-king", "hidden-patterns"])
def test_no_deal_comes_twice_and_each_player_begins_half_of_its_games(capsys, game):
    words = "a=easy", "b=easy", "c=easy", "--game", game, "--games", "2", "--jobs", "1", "--contest"
    for out in "one", "two":
        arena(capsys, *words, "--out", out)
    assert len({json.dumps(record["deal"]) for record in records()}) == 12
    assert {Game.from_record(record).to_act[0] for record in records()} == {0}


@pytest.mark.parametrize("wrap", [(), SANDBOX], ids=["trusted", "sandboxed"])
def test_a_peeking_player_gets_everything_or_in_the_sandbox_nothing(capsys, monkeypatch, wrap):
    monkeypatch.setenv("LECTURERS_SECRET", "1")
    for name in "peeker", "rival":
        Path(name).mkdir(0o755)
    Path("peeker/peek.pl").write_text(PEEKER)
    shutil.copy(LINE_BOT[1], "peeker")
    Path("rival/bot.py").write_text(BOT.replace('"loads"', '"/dev/null"'))
    with socket.create_server(("127.0.0.1", 0)) as ours:
        targets = f"{ours.getsockname()[1]} {os.getpid()}"
        players = (
            f"peeker=patternhall bridge -- perl peeker/peek.pl {targets}",
            "rival/bot.py:any_move",
        )
        report, _ = arena(
            capsys, *players, "--games", "2", *KING, "--contest", *wrap, "--out", "run"
        )
    assert [p["crashes"] for p in report["players"]] == [0, 0], Path("run/games.jsonl").read_text()
    everything = "got: environment kept memory network process processes rival writing"
    assert logs("peeker") == ["got:" if wrap else everything] * 2


def test_a_stranger_cannot_watch_a_commands_seat(capsys):
    Path("bot.py").write_text(INTRUDER)
    player = "bot=" + shlex.join([sys.executable, "bot.py"])
    arena(capsys, player, "easy", "--games", "2", *KING, "--contest", "--out", "run")
    assert logs("bot") == ["no_room\nroom_full"] * 2


def test_a_wrapper_that_cannot_work_blames_no_player(capsys):
    _, said = arena(capsys, "easy", "easy", "--contest", "--wrap", "false", status=1)
    assert "--wrap cannot even run" in said


def test_a_contest_resumes_after_a_kill(capsys):
    Path("bot.sh").write_text('[ -s run/games.jsonl -a ! -e go ] && sleep 600; exec "$@"')
    player = shlex.join(["patternhall", "bridge", "--", "sh", "bot.sh", *LINE_BOT])
    words = player, "easy", "--games", "4", *KING, "--contest", "--out", "run"
    games = Path("run/games.jsonl")
    with subprocess.Popen([sys.executable, "-m", "patternhall.cli", "arena", *words]) as running:
        eventually(lambda: games.exists() and games.stat().st_size)
        running.send_signal(signal.SIGKILL)
    Path("go").touch()
    assert "2 games now, and 2 kept" in arena(capsys, *words)[1]
    assert len({record["deal_hash"] for record in records()}) == 4
