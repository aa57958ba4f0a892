"""The settings that make a site what it is, and so go with its backups to another machine."""

import json
from pathlib import Path

from msgspec import Struct, structs

from patternhall.server.config.load import DEFAULTS, read_text
from patternhall.server.config.settings import Settings

OF_THE_MACHINE = (
    *("host", "port", "metrics_host", "metrics_port", "trusted_proxies", "workers", "log_level"),
    *("data", "backups", "database", "redis", "lease_seconds", "time_scale", "unlimited"),
    "connections",
)
FILES = {"site_about": "about.txt", "blocked_words": "blocked-words.txt"}


class Site(Struct, frozen=True):
    values: dict[str, object] = {}
    """The settings that differ from their defaults."""
    texts: dict[str, str] = {}
    """What is in the files that settings name."""

    @classmethod
    def of(cls, settings: Settings) -> "Site":
        """Gather the site from its settings and their files. Raises BadSetting."""
        changed = {
            name: value
            for name, value in structs.asdict(settings).items()
            if value != DEFAULTS[name] and name not in OF_THE_MACHINE
        }
        files = {name: changed.pop(name) for name in FILES if name in changed}
        texts = {name: read_text(Path(file).expanduser()) for name, file in files.items()}
        return cls(json.loads(json.dumps(changed)), texts)

    def write(self, folder: Path) -> Path:
        """Write the site out as a settings file and the files that it names. Raises OSError."""
        values = {name: value for name, value in self.values.items() if name in DEFAULTS}
        for name in self.texts.keys() & FILES.keys():
            (folder / FILES[name]).write_text(self.texts[name], "utf-8", newline="")
            values[name] = str((folder / FILES[name]).absolute())
        lines = [
            # TOML reads JSON's strings, numbers and lists. A list's items each get a line.
            f"{name} = {json.dumps(value, ensure_ascii=False, indent=2)}\n"
            for name, value in sorted(values.items())
        ]
        (folder / "site.toml").write_text("".join(lines), "utf-8")
        return folder / "site.toml"
