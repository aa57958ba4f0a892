import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from patternhall.tools.harness.bot_process import (
    OUTPUT_BYTES,
    Program,
    ProgramFailed,
    parse_command,
)

URL = "ws://127.0.0.1:1/ws"


def shell(script):
    return Program(["sh", "-c", script], URL, "ROOM")


def assert_dies(pid):
    deadline = time.monotonic() + 30
    while True:
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z":
                return
        except (FileNotFoundError, ProcessLookupError):
            return
        assert time.monotonic() < deadline, f"process {pid} lives on"
        time.sleep(0.01)


def finished(program, seconds=30):
    async def scenario():
        async with program:
            await program.finish(seconds)

    asyncio.run(scenario())
    return program.output


def test_the_program_is_told_the_address_and_the_room():
    assert finished(shell('echo "$PATTERNHALL_URL $PATTERNHALL_ROOM"')) == f"{URL} ROOM"


def test_a_failure_has_the_status_and_the_end_of_the_output_as_harmless_text():
    with pytest.raises(ProgramFailed, match="exited with status 3") as failure:
        finished(shell(r"seq 100000; printf 'oh \033[2Jno' >&2; exit 3"))
    assert str(failure.value).endswith("100000\noh ?[2Jno")
    assert len(str(failure.value)) < OUTPUT_BYTES + 200


def test_a_program_that_lingers_fails():
    with pytest.raises(ProgramFailed, match="still running"):
        finished(shell("sleep 600"), 0.1)


def test_what_a_program_leaves_running_is_killed():
    assert_dies(int(finished(shell("trap '' TERM; sleep 600 & echo $!"))))


def test_the_program_dies_with_a_tool_that_is_killed():
    tool = """
import asyncio
from patternhall.tools.harness.bot_process import Program
async def main():
    async with Program(["sh", "-c", "sleep 600 & echo $$ $!; wait"], "", "") as program:
        while not program.output:
            await asyncio.sleep(0.01)
        print(program.output, flush=True)
        await program.wait()
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", tool], stdout=subprocess.PIPE) as process:
        pids = [int(pid) for pid in process.stdout.readline().split()]
        process.kill()
    assert len(pids) == 2
    for pid in pids:
        assert_dies(pid)


def test_a_program_that_cannot_start_is_named(tmp_path):
    script = tmp_path / "bot"
    script.write_text("no first line")
    os.chmod(script, 0o755)
    with pytest.raises(ProgramFailed, match="bot could not be started"):
        finished(Program([str(script)], URL, "ROOM"))


def test_commands_are_read_as_a_shell_would():
    assert parse_command("sh -c 'a b'") == ["sh", "-c", "a b"]
    for text, cause in (("", "empty"), ("sh 'a", "quotation"), ("./nowhere", "no such program")):
        with pytest.raises(ProgramFailed, match=cause):
            parse_command(text)


def test_a_command_is_never_misread(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, mode in {"king": 0o755, "king v2": 0o755, "bot.py": 0o644, "bot.js": 0o644}.items():
        (tmp_path / name).touch(mode)
    assert parse_command("'./king v2' -x") == ["./king v2", "-x"]
    assert parse_command("'./king' v2") == ["./king", "v2"]
    for text, advice in {
        "./king v2": """\"'./king v2'"; to run ./king, write "'./king' v2\"""",
        "./king v2 -x": "\"'./king v2' -x\"",
        "bot.py -x": '"python bot.py -x"',
        "./bot.js": "name its interpreter",
        "king": "write ./king",
        "./king > log": "sh -c './king > log'",
    }.items():
        with pytest.raises(ProgramFailed, match=advice):
            parse_command(text)
