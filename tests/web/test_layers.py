"""The client's imports point down its layers, whether static, dynamic or only of a type."""

import graphlib
import posixpath
import re
from importlib.resources import files
from pathlib import Path

import pytest

WEB = Path(files("patternhall.server") / "web")
SOURCES = {file.relative_to(WEB).as_posix(): file.read_text() for file in WEB.rglob("*.js")}
GAMES = re.findall(r'import "\./([\w-]+)/', SOURCES["games.js"])

BASE, GAME, FEATURE, SCREENS, START = range(5)
LAYERS = {
    **dict.fromkeys(["protocol.js", "wire", "ui", "registry"], BASE),
    "game": GAME,
    "screens": SCREENS,
    **dict.fromkeys(["main.js", "games.js", "features.js", "preview.js"], START),
}
"""By folder or top-level file. Any other folder is a feature."""

# Any quoted relative path to a module or a stylesheet counts, whatever syntax surrounds it.
PATH = re.compile(r"""["'`](\.\.?/[^"'`\s]+\.(?:js|css))["'`]""")
STATIC_IMPORT = re.compile(r'^(?:import|export) (?:[^";]* from )?"(.+)";', re.MULTILINE)


def imports(sources, pattern=PATH):
    return {
        name: [posixpath.normpath(f"{name}/../{path}") for path in pattern.findall(text)]
        for name, text in sources.items()
    }


def folder(name):
    return name.split("/")[0]


def layer(name):
    return LAYERS.get(folder(name), FEATURE)


def is_allowed(importer, imported):
    if folder(imported) in GAMES:
        return importer == "games.js" or folder(importer) == folder(imported)
    return layer(imported) <= layer(importer)


def forbidden(sources):
    return [
        f"{importer} imports {imported}"
        for importer, targets in imports(sources).items()
        for imported in targets
        if not is_allowed(importer, imported)
    ]


def test_no_import_points_up_or_into_a_game():
    assert forbidden(SOURCES) == []


@pytest.mark.parametrize(
    "line",
    [
        'import { flag } from "../moderation/flag.js";',
        'export * from "../screens/home.js";',
        'const { flag } = await import("../moderation/flag.js");',
        '/** @import { Page } from "../lobby/online.js" */',
        "/** @type {import('../lobby/online.js').Page} */",
        'addStylesheet(import.meta.resolve("../pattern-king/board.css"));',
    ],
)
def test_every_kind_of_import_is_seen(line):
    assert len(forbidden({"game/frame.js": line})) == 1


def test_every_top_level_file_has_a_layer():
    assert {name for name in SOURCES if "/" not in name} <= set(LAYERS)


def test_features_form_no_circle():
    features = graphlib.TopologicalSorter()
    for importer, targets in imports(SOURCES).items():
        if layer(importer) == FEATURE:
            features.add(folder(importer), *set(map(folder, targets)) - {folder(importer)})
    assert set(features.static_order()) > set(GAMES)


def test_static_imports_form_no_circle():
    modules = graphlib.TopologicalSorter(imports(SOURCES, STATIC_IMPORT))
    assert set(modules.static_order()) == set(SOURCES)
