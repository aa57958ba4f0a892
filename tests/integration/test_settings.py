"""Settings, from flags, variables and the files that people really save."""

import pytest

from patternhall.server.config.load import BadSetting, load_settings, misspelt_variables
from patternhall.server.config.settings import Settings

SAMPLE = '# Café\nport = 9000\nlog_level = "debug"\ntrusted_proxies = ["::1", "10.0.0.0/8"]\n'
MEANT = Settings(port=9000, log_level="debug", trusted_proxies=("::1", "10.0.0.0/8"))


@pytest.fixture
def load(tmp_path):
    def load(content, flags=None, **variables):
        file = tmp_path / "patternhall.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(flags or {}, variables, str(file))

    return load


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(SAMPLE, id="plain"),
        pytest.param(SAMPLE.encode("utf-8-sig"), id="BOM"),
        pytest.param(SAMPLE.encode("utf-16"), id="UTF-16"),
        pytest.param(SAMPLE.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(("\ufeff" + SAMPLE).encode("utf-16-be"), id="UTF-16, big-endian"),
        pytest.param(SAMPLE.replace("log_level", "Log-Level"), id="spelt as a flag"),
        pytest.param(SAMPLE.replace("debug", "DEBUG"), id="capitals"),
        pytest.param(SAMPLE.replace("9000", '"9000"'), id="quoted number"),
    ],
)
def test_a_file_is_read_however_it_was_saved(load, saved):
    assert load(saved) == MEANT


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("colour = 1", "unknown setting 'colour'; `patternhall serve --help-all` lists them all"),
        ("metric_port = 1", "unknown setting 'metric_port'; the nearest is 'metrics_port'"),
        ("[server]\nport = 1", "remove the header"),
        ("log_level = 'info'\nlog-level = 'info'", "set twice"),
        ("port = 70000", "port cannot be 70000"),
        ("port = true", "port cannot be True"),
        ("time_scale = nan", "time_scale cannot be nan"),
        ("log_level = 'loud'", "use one of debug, info, warning, error"),
        ("trusted_proxies = ['proxy.local']", "proxy.local"),
        ("allowed_origins = ['games.example.org']", "an origin looks like"),
        ("allowed_origins = ['https://*.example.org']", "an origin looks like"),
        ("data = ''", "data cannot be ''"),
        ('data = "a\\u0000b"', "data cannot be"),
        ("host = \u201c::\u201d", "use straight quotes"),
        ("port\xa0= 1", "use plain spaces"),
        (SAMPLE.replace("\n", "\r"), "one a line"),
        ("port = 1".encode("utf-16-le"), "plain text in UTF-8"),
        (b"\xef\xbb\xbf\n\n\xe9", "line 3 is not UTF-8"),
        ("\nhost = 0.0.0.0", "line 2"),
        ("\n# Café".encode("latin-1"), "line 2 is not UTF-8"),
        pytest.param("a." * 20_000 + "a = 1", "may have 32,000 characters", id="40 KB key"),
        pytest.param("a." * 10_000 + "a = 1", "line 1 is over 1,000", id="20 KB key"),
        pytest.param("port = " + "9" * 5000, "line 1 is over 1,000", id="long number"),
        pytest.param("port = " + "9" * 900, "port cannot be 999", id="large number"),
        pytest.param("time_scale = " + "9" * 900, "cannot be 999", id="large for a float"),
        pytest.param("k" * 900 + " = 1", "unknown setting 'kkk", id="long key"),
        pytest.param(f"[{'k' * 900}]\n" * 2, "twice", id="long header"),
        pytest.param("port = " + "[\n" * 5000, "not TOML", id="deep list"),
        pytest.param(f"trusted_proxies = ['{'x' * 900}']", "IPv4 or IPv6", id="long value"),
        ("[[port]]", "remove the header"),
        ('"\\u001b[2J" = 1', r"'\x1b[2J'"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(load, saved, told):
    with pytest.raises(BadSetting) as refusal:
        load(saved)
    assert told in str(refusal.value)
    assert "patternhall.toml" in str(refusal.value)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 400


def test_spaces_inside_a_string_are_kept(load, tmp_path):
    assert load('data = "my\xa0games"').data == str(tmp_path / "my\xa0games")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadSetting, match="No such file"):
        load_settings({}, {"PATTERNHALL_CONFIG": str(tmp_path / "none")}, None)


def test_a_flag_outranks_a_variable_and_a_variable_the_file(load):
    assert load("port = 1", PATTERNHALL_PORT="").port == 1
    assert load("port = 1", PATTERNHALL_PORT="2").port == 2
    assert load("port = 1", {"port": "3"}, PATTERNHALL_PORT="2").port == 3
    assert not load("", {"unlimited": False}, PATTERNHALL_UNLIMITED="yes").unlimited


def test_lists_and_switches_in_variables(load):
    settings = load("", PATTERNHALL_TRUSTED_PROXIES="::1, 10.0.0.0/8", PATTERNHALL_UNLIMITED="On")
    assert (settings.trusted_proxies, settings.unlimited) == (MEANT.trusted_proxies, True)


def test_a_relative_data_folder_starts_from_the_file(load, tmp_path):
    assert load("data = 'here'").data == str(tmp_path / "here")


def test_a_refusal_never_repeats_a_password(load):
    with pytest.raises(BadSetting) as refusal:
        load("", PATTERNHALL_TRUSTED_PROXIES="redis://:secret@example.org")
    assert "secret" not in str(refusal.value)


def test_only_variables_that_are_nearly_ours_count_as_misspelt():
    variables = ["PATTERNHALL_WORKER", "PATTERNHALL_SERVICE_HOST", "PATTERNHALL_PORT", "PORT"]
    assert misspelt_variables(variables) == {"PATTERNHALL_WORKER": "PATTERNHALL_WORKERS"}
