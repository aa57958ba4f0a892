"""The tests' environment has more than a plain install, which could hide a missing dependency."""

from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def installed_with(name, extras=()):
    found = {canonicalize_name(name)}
    for needed in map(Requirement, requires(name) or ()):
        if not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in ("", *extras)):
            found |= installed_with(needed.name, needed.extras)
    return found


def test_a_server_plays_with_only_what_a_plain_install_brings(serve, tmp_path, monkeypatch):
    plain = installed_with("patternhall")
    missing = [
        module
        for module, owners in packages_distributions().items()
        if plain.isdisjoint(map(canonicalize_name, owners)) and not module.endswith("__mypyc")
    ]
    assert {"pytest", "psycopg"} & set(missing)
    hide = f"import sys; sys.modules.update(dict.fromkeys(set({missing}) - set(sys.modules)))"
    (tmp_path / "sitecustomize.py").write_text(hide)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    player = serve("--workers 1").guest()
    room = player.create("pattern-king", "high-score")
    player.ok("hint", room=room)
