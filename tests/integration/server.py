"""A real server for a test, with what a host sees of it: its log, its metrics and its tools."""

import io
import json
import sqlite3
from contextlib import ExitStack, closing, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from patternhall.cli import main
from patternhall.engine.hidden_patterns.board import find_matches
from patternhall.tools.harness.private_server import PrivateServer
from tests.support.wire import Wire, eventually, http_get


class Server(PrivateServer):
    """Has no workers unless the flags say so. Leaving its `with` fails the test if it met a bug."""

    def __init__(self, folder, flags=""):
        super().__init__(folder, ["--workers", "0", *flags.split()])
        self.database = self.data / "patternhall.sqlite3"
        self._clients = ExitStack()

    def connect(self, **options):
        return self._clients.enter_context(closing(Wire(self.url, **options)))

    def guest(self, **fields):
        return self.connect().hello(**fields)

    def get(self, path, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return http_get(self.http_url + path, named)

    def metric(self, name):
        return self.metrics()[f"patternhall_{name}"]

    @contextmanager
    def enforcing(self, limit):
        """The block must be counted in this limit's metric."""
        name = f'limit_hits_total{{limit="{limit}"}}'
        before = self.metric(name)
        yield
        eventually(lambda: self.metric(name) > before)

    def logged(self, event=None):
        lines = map(json.loads, self.log.read_text().split("\n")[:-1])
        return [line for line in lines if event in (None, line["event"])]

    def admin(self, *words):
        status, output, complaint = command("admin", "--data", self.data, "--json", *words)
        assert status == 0, complaint
        return json.loads(output)

    @contextmanager
    def store_held(self):
        """Commits wait, as on a stalled disk, because we have the database's write lock."""
        with closing(sqlite3.connect(self.database, timeout=60, isolation_level=None)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            yield

    def check_log(self):
        bugs = [line for line in self.logged() if line["level"] == "error"]
        assert not bugs, bugs[0].get("traceback", bugs[0])
        assert "Traceback" not in self.log.read_text()

    def __exit__(self, *_):
        self.stop()
        self._clients.close()
        self.check_log()


def command(*words):
    """Run `patternhall` in this process. Gives its exit status, stdout and stderr."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as complaint:
        status = main([str(word) for word in words])
    return status, output.getvalue(), complaint.getvalue()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def best_action(view):
    left = set(find_matches(view["board"], view["target"]))
    left -= {find if isinstance(find, str) else find["square"] for find in view["found"]}
    if not left:
        return {"type": "end"}
    return {"type": "pass"} if view["phase"] == "bonus" else {"type": "answer", "square": min(left)}


def play(client, room, enough=lambda update: False):
    """Play the arrow game without a slip, to its end or until `enough`. Gives the last update."""
    while not ((update := client.prompted(room))["result"] or enough(update)):
        number = update["prompt"]["number"]
        reply = client.ask("act", room=room, prompt=number, action=best_action(update["view"]))
        # On a busy machine a fast clock can run out first.
        assert reply["type"] == "ok" or reply["code"] == "stale", reply
        client.until(room, lambda new, old=number: (new["prompt"] or {}).get("number") != old)
    return update


def play_until_alone(server, player, room):
    """Answer wrongly until the one other connection, which does not read, is cut off."""
    for _ in range(30):
        for _ in range(100):
            player.act(room, "answer", square="H10")
        if server.metric("connections") == 1:
            break
    assert server.logged("cut off a client that does not read")
