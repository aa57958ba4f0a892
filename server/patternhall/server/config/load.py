"""Reading settings from flags, `PATTERNHALL_*` variables and a TOML file, in that order of rank."""

import ipaddress
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec
import platformdirs
import webencodings

from patternhall.server.config.push_services import checked_service
from patternhall.server.config.settings import ABOUT, OFF, Settings

PREFIX = "PATTERNHALL_"
SERVICE_LINK = "tcp://"
"""Kubernetes sets PATTERNHALL_PORT to such an address, for a service of that name."""
INSTALLED_FILE = "/etc/patternhall.toml"
MAX_FILE_BYTES = 1 << 20
MAX_TOML_CHARACTERS = 32_000
MAX_TOML_LINE = 1000
"""The parser's memory grows with the square of a dotted key's length."""
TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
DEFAULTS = msgspec.structs.asdict(Settings())
CHOICES = {
    name: get_args(hint)
    for name, hint in get_type_hints(Settings).items()
    if get_origin(hint) is Literal
}

_WORDS = dict.fromkeys(("1", "true", "yes", "on"), True)
_WORDS |= dict.fromkeys(("0", "false", "no", "off"), False)
_SPELLING = re.compile("[\u00a0\u202f\u3000\u200c-\u200f]")
"""Spaces, joiners and marks that some scripts need, though Python calls them unprintable."""
_SITE_URL = re.compile(r"(\w+://[^/]+)((?:/[\w.~%-]+)*)/?", re.ASCII)
_ORIGIN = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")


class BadSetting(Exception):
    pass


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def data_folder(given: str | None) -> Path:
    return Path(given).expanduser() if given else platformdirs.user_data_path("patternhall")


def installed_file(flags: Mapping[str, object], environment: Mapping[str, str]) -> str | None:
    """The settings file of the machine's own server, if there is one and no other is meant."""
    named = any(
        flags.get(name) or environment.get(PREFIX + name.upper()) for name in ("config", "data")
    )
    return None if named or not os.path.exists(INSTALLED_FILE) else INSTALLED_FILE


def load_settings(
    flags: Mapping[str, object], environment: Mapping[str, str], file: str | None
) -> Settings:
    values: dict[str, Any] = {}
    if file := file or environment.get(PREFIX + "CONFIG"):
        values = _read_file(Path(file))
    for name in ABOUT:
        variable = PREFIX + name.upper()
        if flags.get(name) is not None:
            values[name] = _checked(name, flags[name], flag(name))
        elif (given := environment.get(variable)) and not given.startswith(SERVICE_LINK):
            values[name] = _checked(name, given, variable)
    return Settings(**values)


def misspelt_variables(environment: Iterable[str]) -> dict[str, str]:
    """Variables that look meant for a setting, with its name.

    These earn a warning and no refusal, because other programs set some too: Kubernetes makes
    several for a service called patternhall.
    """
    known = [PREFIX + name.upper() for name in (*ABOUT, "config")]
    return {
        variable: near[0]
        for variable in environment
        if variable.startswith(PREFIX) and variable not in known
        if (near := get_close_matches(variable, known, 1, 0.92))
    }


def _read_file(path: Path) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in _parse(path).items():
        name = key.lower().replace("-", "_")
        if _holds_table(value):
            raise BadSetting(
                f"{path}: settings go at the top level: remove the header [{ascii(key)[:40]}]"
            )
        if name not in ABOUT:
            raise BadSetting(f"{path}: unknown setting {ascii(key)[:40]}; {_suggestion(name)}")
        if name in values:
            raise BadSetting(f"{path}: {name} is set twice")
        values[name] = _checked(name, value, f"{path}: {name}")
    for name in ("data", "blocked_words", "site_about", "backups"):
        if values.get(name) and (name, values[name]) != ("backups", OFF):
            values[name] = str(path.parent / Path(values[name]).expanduser())
    return values


def _holds_table(value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, dict) for item in items)


def _suggestion(name: str) -> str:
    containing = [known for known in ABOUT if name in known.split("_")]
    near = get_close_matches(name, ABOUT, 1, 0.75) or (containing if len(containing) == 1 else [])
    return (
        f"the nearest is {near[0]!r}" if near else "`patternhall serve --help-all` lists them all"
    )


def read_text(path: Path) -> str:
    """Decode a host's file as UTF-8, or as its byte-order mark says. Raises BadSetting."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as problem:
        raise BadSetting(f"cannot read {path}: {problem.strerror}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise BadSetting(f"{path} is too large: it may have 1 MiB")
    try:
        text: str = webencodings.decode(raw, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as problem:
        line = problem.object.count(b"\n", 0, problem.start) + 1
        raise BadSetting(f"{path}: line {line} is not UTF-8: save the file as UTF-8") from None
    return text


def _parse(path: Path) -> dict[str, Any]:
    text = read_text(path)
    if len(text) > MAX_TOML_CHARACTERS:
        raise BadSetting(f"{path} is too large: it may have {MAX_TOML_CHARACTERS:,} characters")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_TOML_LINE:
            raise BadSetting(
                f"{path}: line {number} is over {MAX_TOML_LINE:,} characters: "
                "a long list can go on over several lines"
            )
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as problem:
        cause = _shortened(str(problem))
        raise BadSetting(f"{path} is not TOML: {cause}; {_toml_advice(text)}") from None


def _shortened(cause: str) -> str:
    """Cut the middle out of a library's message, which may quote a whole key or value."""
    return cause if len(cause) <= 120 else f"{cause[:60]}…{cause[-50:]}"


def _toml_advice(text: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", text):
        return "use straight quotes"
    if "\N{NO-BREAK SPACE}" in text:
        return "outside quotes, use plain spaces in place of no-break spaces"
    return 'write name = 123 or name = "text", one a line, as plain text in UTF-8'


def _checked(name: str, value: object, source: str) -> object:
    given = value
    if name == "backups" and (wanted := _WORDS.get(str(value).strip().lower())) is not None:
        return None if wanted else OFF
    if isinstance(value, str):
        value = value.strip()
        if isinstance(DEFAULTS[name], tuple):
            value = value.replace(",", " ").split()
        elif isinstance(DEFAULTS[name], bool):
            value = _WORDS.get(value.lower(), value)
        elif name == "log_level":
            value = value.lower()
        elif isinstance(DEFAULTS[name], float):
            with suppress(ValueError):
                value = float(value)
    try:
        checked = msgspec.convert(value, TYPES[name], strict=False)
        if isinstance(checked, str) and not (checked and _SPELLING.sub("", checked).isprintable()):
            raise ValueError("it is empty, or has a control character")
        if name == "trusted_proxies":
            for network in checked:
                ipaddress.ip_network(network, strict=False)
        if name == "allowed_origins":
            checked = tuple(map(_origin, checked))
        if name == "push_services":
            checked = tuple(map(checked_service, checked))
        if name == "site_url":
            checked = _site_url(checked)
    except (msgspec.ValidationError, ValueError) as problem:
        # The value may be a URL with a password in it.
        shown = "this" if "@" in str(given) else ascii(given)[:80]
        cause = f"use one of {', '.join(CHOICES[name])}" if name in CHOICES else str(problem)
        cause = "it is of the wrong form" if "@" in cause else _shortened(cause)
        raise BadSetting(
            f"{source} cannot be {shown}: {cause} ({ABOUT[name].description})"
        ) from None
    return checked


def _origin(text: str) -> str:
    """Spell an origin as a browser does: in lower case, and without the scheme's own port."""
    parts = _ORIGIN.fullmatch(text.lower())
    if parts is None:
        raise ValueError("an origin looks like https://games.example.org, in ASCII")
    scheme, host, port = parts.groups()
    usual = port in (None, "443" if scheme == "https" else "80")
    return f"{scheme}://{host}" if usual else f"{scheme}://{host}:{port}"


def _site_url(text: str) -> str:
    """Check the site's URL, and give it a final slash."""
    parts = _SITE_URL.fullmatch(text)
    if parts is None:
        raise ValueError("write it as https://games.example.org or https://example.org/games/")
    return f"{_origin(parts[1])}{parts[2]}/"
