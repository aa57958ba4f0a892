"""The log is JSON lines, and neither it nor the data folder holds a secret of a player's."""

import re


def test_no_token_or_link_code_is_written_anywhere(server):
    player = server.guest()
    link = player.ok("link")["link"]
    linked = server.guest(link=link)
    room = player.create(mode="daily")
    player.act(room, "give_up")
    server.get(f"/records/{room}?{player.token}", Authorization=f"Bearer {player.token}")
    server.connect().error("hello", token=player.token, bot="neither")
    replaced = player.ok("replace_token")["token"]

    assert any(line["room"] == room for line in server.logged("room over"))
    files = [server.log, *server.data.glob("patternhall.*")]
    written = b"".join(file.read_bytes() for file in files)
    assert player.id.encode() in written
    for secret in (player.token, linked.token, link, replaced):
        assert secret.encode() not in written


def test_text_from_outside_cannot_forge_a_line(server):
    text = 'one"}\n{"level": "error", "event": "forged"}\x1b[2J\u2028'
    server.admin("ban", "192.0.2.99", text)
    assert server.logged("admin")[-1]["command"]["reason"] == text
    assert re.fullmatch(r"[ -~\n]*", server.log.read_text())
    for line in server.logged():
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", line["time"])
        assert line["level"] in ("debug", "info", "warning")


def test_the_data_folder_is_private(server):
    private = [server.data, server.data / "admin.sock", *server.data.glob("patternhall.*")]
    assert [file.name for file in private if file.stat().st_mode & 0o077] == []
