"""Which names are well-formed, which are reserved, and the host's blocked words."""

# ruff: noqa: RUF001

import pytest

from patternhall.protocol.errors import Refusal
from patternhall.server.config.load import BadSetting
from patternhall.server.config.word_file import read_words
from patternhall.server.players.names import clean_name
from patternhall.server.players.word_list import WordList
from tests.server.play import admin, come_back

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "name",
    [
        f"Morag {SCOTLAND}",
        SCOTLAND * 5,
        "🏳\ufe0f\u200d🌈 1\ufe0f\u20e3",
        "\U0001fae8",  # Newer than Python 3.11's own tables.
        "ᠨᠠᠷ\u180eᠠ",
        "လျှော့",
        "ශ්\u200dරී ලංකා",
        "அருள்மொழிவர்மன் சுந்தரபாண்டியன் முத்து",
        "葛\U000e0100城",
        "\u0600١٢",
        "𓀀\U00013430𓀁",
        "⠁\u2800⠃",
    ],
)
def test_well_formed_text_is_a_name_as_it_is(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "name"), [("សុខ\u200bសាន", "សុខសាន"), ("\u200fدانا\u200e", "دانا"), ("דָ \u200f", "דָ")]
)
def test_what_keyboards_and_pasting_add_unseen_is_dropped(typed, name):
    assert clean_name(typed) == name


@pytest.mark.parametrize(
    "name",
    [
        *("\u200d", "\ufe0f", "\u034f", "\u17b4", "\u115f\u1160", "\U0001d159", "\U000e0100"),
        *("a\U000e0067\U000e007f", SCOTLAND[:-1], "a\u180eb", "a\u200bb", "a\u200f\u200f"),
        *("ก" + "\u0e49" * 5, "a\u0300\u0301\u0302\u0303\u0304", SCOTLAND * 10, "x" * 4000),
    ],
    ids=lambda name: ascii(name[:8]),
)
def test_what_draws_nothing_hides_or_sprawls_is_refused(name):
    with pytest.raises(Refusal, match="bad name"):
        clean_name(name)


RESERVED = [
    *(
        "Hard AI",
        "hard ai",
        "Hard Al",
        "HardAI",
        "Easy AI 2",
        "Level 3 AI",
        "Deleted player",
        "De1eted_Player",
    ),
    *("Admin", "ADMIN", "\u0410dmin", "Adrnin", "Ádmín", "\u0391D\u039c\u0399\u039d", "a.d.m.i.n"),
    *("\uff21\uff44\uff4d\uff49\uff4e", "\U0001d400dmin", "Ad\u200dmin", "Ann (moderator)"),
    *("\u1d00\u1d05\u1d0d\u026a\u0274", "\U0001f168\U0001f15e\U0001f164", "\U0001f170dmin"),
    *("You", "Y0u", "Y\u043eu", "you!", "You 🙂", "You\ufe0f"),
]


def test_rename_refuses_a_reserved_name_and_hello_makes_one_up(stage):
    player = stage.player()
    for name in RESERVED:
        stage.clock.advance(2)
        assert "reserved" in player.ask("rename", name=name).get("message", ""), name
        assert stage.player(name=name).welcome["player"]["name"][-2:].isdigit(), name
    for name in ("Badminton", "Young", "You Wei", "Al", "Richard Aiken", "Hardy", "Олег", "🙂"):
        assert player.ok("rename", name=name)["player"]["name"] == name


def test_a_moderators_name_is_theirs_for_as_long_as_they_moderate(stage):
    moderator, twin, other = stage.player(name="Иван"), stage.player(name="Иван"), stage.player()
    admin(stage, "grant", player=moderator.id, role="moderator")
    for name in ("ИВАН", "Ив\x61н", "иван 🛡"):
        assert "moderator" in other.ask("rename", name=name)["message"]
    assert stage.player(name="Иван").welcome["player"]["name"] != "Иван"
    assert come_back(stage, twin).welcome["player"]["name"] == "Иван"
    twin.ok("rename", name="Иван")
    moderator.ok("rename", name="ИВАН")
    admin(stage, "grant", player=moderator.id, role="moderator", undo=True)
    other.ok("rename", name="Иван")


def test_a_stored_name_stays(stage):
    player = stage.player()
    admin(stage, "rename", player=player.id, name="Admin")
    stage.restart()
    assert come_back(stage, player).welcome["player"]["name"] == "Admin"


def test_blocked_words_match_whole_unless_starred():
    words = WordList(["toad", "*slug*", "newt*", "bad egg", "жаба", "蛙", "🐸", "Straße"])
    for name in (
        *("Toad", "T0AD 7", "BigToad", "t.o.a.d", "t\u043ead", "toad99", "xxsluggish", "Newton"),
        *("BadEgg", "a bad egg", "ЖАБА", "青蛙王子", "Ann🐸", "STRASSE"),
    ):
        assert words.found_in(name), name
    for name in ("Toadstool", "Anewt", "bad eggs", "Жабак", "Ann", "🙂", "..."):
        assert not words.found_in(name), name


@pytest.mark.parametrize("mark", ["{}. ", "{})\t", "({}) ", "{}\t", "{}: ", "- ", "* ", "• "])
def test_a_numbered_or_bulleted_list_is_read(tmp_path, mark):
    words = ["toad", "*slug*", "88", "4 eggs"]
    lines = [mark.format(number) + word for number, word in enumerate(words, 9)]
    (tmp_path / "words").write_text("\n".join([*lines, *words, "1.5", "2.newt"]))
    assert read_words(str(tmp_path / "words")) == [*words, *words, "1.5", "newt"]


def test_a_list_saved_as_rich_text_is_refused(tmp_path):
    (tmp_path / "words").write_text("{\\rtf1\\ansi\n\\f0\\fs24 toad\\\nnewt}")
    with pytest.raises(BadSetting, match="save it as plain text"):
        read_words(str(tmp_path / "words"))


def test_outlined_letters_count_as_plain_ones(stage):
    def outlined(word):
        return "".join(chr(0x1CCD6 + ord(letter) - ord("A")) for letter in word)

    assert WordList(["toad"]).found_in("Mr " + outlined("TOAD"))
    assert "reserved" in stage.player().ask("rename", name=outlined("ADMIN"))["message"]


def test_blocked_words_hold_for_typed_and_made_up_names(make_stage):
    stage = make_stage(words=["toad", "amber", "brisk", "calm", "fox"])
    assert "does not allow" in stage.player().ask("rename", name="Mr Toad")["message"]
    cup = {"title": "The Toad Cup", "game": "pattern-king", "format": "swiss"}
    assert stage.player().error("create_tournament", **cup) == "malformed"
    for _ in range(20):
        name = stage.player(name="Toad").welcome["player"]["name"]
        assert not {"Toad", "Amber", "Brisk", "Calm", "Fox"} & set(name.split())


@pytest.mark.parametrize(
    "saved",
    [
        "toad\nbad egg\nжаба\n".encode(),
        "# ours\r\n\r\n toad  # why\r\nbad\xa0egg\r\nжаба".encode("utf-8-sig"),
        "toad\rbad egg\rжаба".encode("utf-16"),
        '"toad";"bad egg";;\n“жаба”,\n'.encode(),
    ],
)
def test_the_file_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "words").write_bytes(saved)
    assert read_words(str(tmp_path / "words")) == ["toad", "bad egg", "жаба"]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("toad\nжаба".encode("cp1251"), "line 2 is not UTF-8"),
        ("toad".encode("utf-16-le"), "line 1 is not plain text"),
        (b"toad\nfrog\x1a", "line 2 is not plain text"),
        (b"toad\nt*d", "line 2: put"),
        (None, "cannot read"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, saved, cause):
    if saved:
        (tmp_path / "words").write_bytes(saved)
    with pytest.raises(BadSetting, match=cause):
        read_words(str(tmp_path / "words"))
