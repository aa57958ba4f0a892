"""A player's download leaves nothing out unless it says why, and credentials in both stores."""

import msgspec
import pytest

from patternhall.protocol.errors import Refusal
from patternhall.server.store import credentials, personal_data, players
from patternhall.server.store.personal_data import HELD, WITHHELD
from tests.store.samples import ANN, add_players, change, quick_match, resigning, stored
from tests.support.fakes import memory_database

PASSKEY = credentials.Passkey("id", ANN.id, "https://a.example", b"\0key", 0)


def left_out(database):
    listed = database.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    columns = {
        (table, row[1])
        for (table,) in listed.fetchall()
        for row in database.execute(f"PRAGMA table_info({table})")
        if table != "log_rows"  # How SQLite lays out `log`.
    }
    held = {
        (section.table, column.rpartition(".")[2])
        for section in HELD.values()
        for column in (section.owner, *section.columns.split())
    }
    return sorted(
        f"{table}.{column}"
        for table, column in columns - held
        if not {table, f"{table}.{column}"} & WITHHELD.keys()
    )


def test_every_column_is_in_the_download_or_withheld_for_a_reason():
    assert left_out(memory_database()) == [], "name these in store/personal_data.py"


def test_a_new_table_or_column_is_noticed():
    database = memory_database()
    database.execute("CREATE TABLE friends (friend TEXT)")
    database.execute("ALTER TABLE players ADD COLUMN email TEXT")
    assert {"friends.friend", "players.email"} <= set(left_out(database))


def test_the_download_has_the_players_own_rows_in_pages_and_no_secret(store, monkeypatch):
    add_players(store)
    store.write(credentials.set_recovery_code, ANN.id, "secret hash", 1000)
    store.write(credentials.add_passkey, PASSKEY, 1000)
    for _ in range(3):
        store.commit(change(resigning(stored(store, quick_match()))))
    whole = store.read(personal_data.page, ANN.id, 0)
    data = whole.data
    assert (whole.more, [row["name"] for row in data["player"]]) == (False, [ANN.name])
    assert data["recovery_code"] == [{"created_at": "1970-01-01T00:00:01Z"}]
    assert [game["summary"]["result"]["reason"] for game in data["games"]] == ["resigned"] * 3
    assert [passkey["origin"] for passkey in data["passkeys"]] == [PASSKEY.origin]
    assert b"hash" not in msgspec.json.encode(whole)
    assert not any(store.read(personal_data.page, "nobody", 0).data.values())

    monkeypatch.setattr(personal_data, "PAGE_ROWS", 2)
    first, second = (store.read(personal_data.page, ANN.id, number) for number in range(2))
    assert (first.more, second.more) == (True, False)
    assert {name: first.data[name] + second.data[name] for name in data} == data


@pytest.mark.parametrize("revoke", [(players.delete,), (players.replace_tokens, "new", 2)])
def test_a_recovery_code_and_a_passkey_work_until_they_are_revoked(store, revoke):
    add_players(store)
    for secret in ("first", "second"):
        store.write(credentials.set_recovery_code, ANN.id, secret, 1)
    assert store.write(players.trade_link, "second", "token", 1) == ANN
    assert [store.write(credentials.add_passkey, PASSKEY, 1) for _ in range(2)] == [True, False]
    assert store.write(credentials.count_use, PASSKEY, 1, 1)
    store.write(revoke[0], ANN.id, *revoke[1:])
    assert not store.write(credentials.count_use, PASSKEY, 2, 2)
    assert store.read(credentials.passkey_ids, ANN.id) == []
    for secret in ("first", "second"):
        with pytest.raises(Refusal):
            store.write(players.trade_link, secret, "another token", 1)
