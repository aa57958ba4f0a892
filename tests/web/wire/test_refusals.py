"""The server's refusals are put in a player's words."""

from patternhall.tools.harness.private_server import PrivateServer


def test_a_limit_is_explained_without_its_settings_name(tmp_path, visit):
    with PrivateServer(tmp_path, ["--rooms-per-player", "1", "--workers", "0"]) as strict:
        ann = visit(strict).go("play/high-score")
        ann.sees("Choose goal 1")
        ann.go("play/practice").sees("You have too many unfinished games", ".lone")
        assert "_" not in ann.find(".lone").inner_text()
        ann.page.close()
